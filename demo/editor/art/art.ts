// The sample and the built-in stamps. They take a second or so to compute, so workers do it.

import type { Remote } from 'comlink';
import { inWorker } from '../common/worker.ts';
import type { Basis, Snapshot } from '../document/snapshot.ts';
import type { Decal } from '../tools/decals.ts';
import type { ArtApi } from './art.worker.ts';
import ArtWorker from './art.worker.ts?worker';

export async function sampleSnapshot(): Promise<Snapshot> {
  const { width, height, data } = await inWorker(new ArtWorker(), (it: Remote<ArtApi>) =>
    it.sample(),
  );
  const origin = { kind: 'bytes', width, height, data: new Blob([data]) } as const;
  return { basis: { name: 'Brick wall', origin }, tiles: [], unexported: false };
}

export async function sampleModel(): Promise<Basis> {
  const data = new Blob([await (await import('./vase.ts')).vase()]);
  return { name: 'Vase', model: { data, mapSide: 1024 } };
}

export async function builtInDecals(): Promise<Decal[]> {
  const drawn = await inWorker(new ArtWorker(), (it: Remote<ArtApi>) => it.decals());
  return drawn.map(({ name, image }) => ({ name, picture: { ...image, depth: '8-bit' } }));
}
