// The images that can be stamped.

import { signal } from '@preact/signals';
import type { Source, SourceImage } from 'texpatch';
import type { Depth } from '../common/colour.ts';
import { convert, formatOf, type HostImage } from '../common/host-image.ts';
import { normalsOf } from '../common/normals.ts';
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

/** An image as a colour of some depth, as its alpha, as a brush's tip, or embossed by so much relief, which is negative for green down. */
export type Variant = Depth | 'alpha' | 'tip' | number;

/** Enough for every map of one stamp, and a tip. */
const MOST_UPLOADS = 6;
/** The height in texels of an embossed stamp, at full relief. */
const EMBOSSING = 12;

/** By work, the least recently used first. */
const uploads = new WeakMap<Work, { decal: Decal; variant: Variant; source: Source }[]>();

function imageOf({ picture }: Decal, variant: Variant): SourceImage {
  const { width, height } = picture;
  if (typeof variant !== 'number' && variant !== 'alpha' && variant !== 'tip')
    return { width, height, data: convert(picture, variant).data, format: formatOf(variant) };
  const { data } = convert(picture, '8-bit');
  const alphas = Uint8Array.from({ length: width * height }, (_, i) => data[4 * i + 3]);
  const brightness = (i: number): number => (data[4 * i] + data[4 * i + 1] + data[4 * i + 2]) / 3;
  if (typeof variant === 'number') {
    const heights = Float32Array.from(
      alphas,
      (alpha, i) => (Math.abs(variant) * EMBOSSING * alpha * (1 + brightness(i) / 255)) / 510,
    );
    const normals = normalsOf(heights, width, false);
    for (const [i, alpha] of alphas.entries()) {
      if (variant < 0) normals[4 * i + 1] = 255 - normals[4 * i + 1];
      normals[4 * i + 3] = alpha;
    }
    return { width, height, data: normals };
  }
  // An opaque image would be a plain square, so there its bright parts are the tip.
  const opaque = variant === 'tip' && alphas.every((alpha) => alpha === 255);
  return {
    width,
    height,
    format: 'r8unorm',
    data: opaque ? alphas.map((_, i) => brightness(i)) : alphas,
  };
}

/** A variant of a decal on the GPU. */
export function sourceOf(work: Work, decal: Decal, variant: Variant): Source {
  const known = uploads.get(work) ?? [];
  const index = known.findIndex((it) => it.decal === decal && it.variant === variant);
  const [
    upload = {
      decal,
      variant,
      source: work.patcher.createSource(imageOf(decal, variant), { label: decal.name }),
    },
  ] = index < 0 ? [] : known.splice(index, 1);
  if (known.push(upload) > MOST_UPLOADS) known.shift()?.source.destroy();
  uploads.set(work, known);
  return upload.source;
}
