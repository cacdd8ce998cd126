import { expose, transfer } from 'comlink';
import { BUNDLED_DECODERS } from './bundled-decoders.ts';
import { transcodeKtx2 } from './ktx2.ts';
import { packFiles } from './pack.ts';
import type { OnProgress } from './progress.ts';
import { readGlb } from './read.ts';
import type { ModelData, RgbaImage } from './types.ts';
import { writeGlb } from './write.ts';

function buffersOf({ sets, others }: ModelData): Transferable[] {
  const arrays = [
    ...[...sets, ...others].flatMap((it) => [it.positions, it.normals, it.indices, it.colors]),
    ...sets.flatMap(({ slots }) => Object.values(slots).map(({ uvs }) => uvs)),
  ];
  return [...new Set(arrays.flatMap((array) => array?.buffer ?? []))];
}

const jobs = {
  pack: packFiles,
  write: writeGlb,
  async read(glb: Blob, onProgress: OnProgress): Promise<ModelData> {
    const model = await readGlb(glb, BUNDLED_DECODERS, onProgress);
    return transfer(model, buffersOf(model));
  },
  async decodeKtx2(file: Blob, onProgress: OnProgress): Promise<RgbaImage> {
    const image = await transcodeKtx2(file, BUNDLED_DECODERS, onProgress);
    return transfer(image, [image.data.buffer]);
  },
};

export type Jobs = typeof jobs;

expose(jobs);
