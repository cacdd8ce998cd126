// The images that can be stamped.

import { signal } from '@preact/signals';
import type { Source } from 'texpatch';
import { convert, formatOf, type HostImage } from '../common/host-image.ts';
import type { Work } from '../document/work.ts';

export interface Decal {
  readonly name: string;
  readonly picture: HostImage;
  /** Whether the user added it, and its key in the browser's storage if there was room. */
  readonly own?: boolean;
  readonly id?: number | undefined;
}

export const decals = signal<readonly Decal[]>([]);
export const chosenDecal = signal<Decal | undefined>(undefined);

const uploads = new WeakMap<Work, { decal: Decal; source: Source }>();

/** The decal on the GPU, in the work's own depth. Only the one last used is kept there. */
export function sourceOf(work: Work, decal: Decal): Source {
  const known = uploads.get(work);
  if (known?.decal === decal) return known.source;
  const { width, height, depth, data } = convert(decal.picture, work.depth);
  const image = { width, height, data, format: formatOf(depth), label: decal.name };
  const source = work.patcher.createSource(image);
  known?.source.destroy();
  uploads.set(work, { decal, source });
  return source;
}
