// Opens files, and makes new textures.

import { effect } from '@preact/signals';
import { sampleSnapshot } from '../art/art.ts';
import type { HostImage } from '../common/host-image.ts';
import { sizeText } from '../common/text.ts';
import { build } from '../document/build.ts';
import type { Basis, Origin } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { type Progress, runTask } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { copyToMemory, isModel } from '../files/kinds.ts';
import { replace } from './replace.ts';

/** A file may be dropped while the editor is still starting. */
function openWork(): Promise<Work> {
  return new Promise((resolve) =>
    effect(function () {
      if (!work.value) return;
      resolve(work.value);
      this.dispose();
    }),
  );
}

type Prepared = { readonly basis: Basis; readonly decoded?: HostImage };

/** Builds the new work before asking to discard the open one, so that a bad file causes no prompt. */
async function begin(
  label: string,
  failure: string,
  prepare: (progress: Progress) => Promise<Prepared>,
): Promise<void> {
  const { device } = (await openWork()).patcher;
  const next = await runTask({ label, failure }, async (progress) => {
    const { basis, ...options } = await prepare(progress);
    return build(device, { basis, tiles: [], unexported: false }, progress, options);
  });
  await replace(next);
}

async function prepareFile(file: File, progress: Progress): Promise<Prepared> {
  if (await isModel(file)) {
    const { basisOfModel } = await import('../model/file.ts');
    return { basis: await basisOfModel(file.name, await copyToMemory(file)) };
  }
  const decoded = await decode(file, progress);
  return {
    basis: { name: file.name, origin: { kind: 'file', data: await copyToMemory(file) } },
    decoded,
  };
}

export async function openFiles([file, ...others]: readonly File[]): Promise<void> {
  if (!file) return;
  if (others.length > 0) notify({ tone: 'hint', title: 'The editor opens one file at a time' });
  await begin(`Opening ${file.name}`, `${file.name} could not be opened`, (progress) =>
    prepareFile(file, progress),
  );
}

export const openBlank = (origin: Origin & { kind: 'blank' }): Promise<void> =>
  begin(`Making ${sizeText(origin)} texels`, 'The texture could not be made', async () => ({
    basis: { name: 'Untitled', origin },
  }));

export const openSample = (): Promise<void> =>
  begin('Drawing the sample', 'The sample could not be drawn', async () => ({
    basis: (await sampleSnapshot()).basis,
  }));
