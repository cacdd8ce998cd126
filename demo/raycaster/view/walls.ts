// The texels of the wall faces. A clean face shows its wall's source, which it shares with many. When
// it is first sprayed it gets a slot of its own on a shelf: a surface with a row of such slots, since
// a strip takes a whole column. So memory follows the sprayed faces, and a frame binds few textures.

import type { Patchable, Patcher, Source, Surface, TexelImage } from 'texpatch';
import { beside, type Hit } from '../world/rays.ts';
import type { Strips } from './strips.ts';

const MIN_SLOT = 512;
const MAX_SLOT = 1024;
const SLOTS_PER_SHELF = 8;

/** A whole multiple of a wall's side where that fits, so that a copy looks just like the original. */
const slotSide = (side: number): number => Math.min(side * Math.ceil(MIN_SLOT / side), MAX_SLOT);

/** The columns of an image that a face shows. */
interface Look {
  readonly image: Patchable;
  readonly left: number;
  readonly width: number;
}

interface Slot extends Look {
  readonly image: Surface;
}

interface Wall extends Look {
  readonly image: Source;
  readonly slots: Slot[];
}

/** Aims at the middle of a texel, so that rounding never reaches the next slot. */
const columnOf = ({ image, left, width }: Look, u: number): number =>
  (left + Math.floor(u * width) + 0.5) / image.width;

/** Blends a decal onto a face. Its corner `x`, `y` and the side of its texels are parts of the face. */
function stamp(
  { image, left, width }: Slot,
  decal: Source,
  x: number,
  y: number,
  texel: number,
): void {
  const { height } = image;
  // What hangs over the face's edges lands on other slots, which are then put back.
  const [before, after] = [-x, x + decal.width * texel - 1].map((part) =>
    Math.max(Math.ceil(part * width), 0),
  );
  const neighbours = [
    image.save({ x: left - before, y: 0, width: before, height }),
    image.save({ x: left + width, y: 0, width: after, height }),
  ];
  image.apply(decal, {
    x: left + x * width,
    y: y * height,
    // A face is square whatever its texture's shape, so each axis has a scale of its own.
    scale: [texel * width, texel * height],
    filter: 'linear',
    blend: 'over',
  });
  for (const saved of neighbours) {
    image.restore(saved);
    saved.destroy();
  }
}

export class Walls {
  readonly #patcher: Patcher;
  readonly #sprayed = new Map<number, Slot>();
  #walls: Wall[] = [];

  constructor(patcher: Patcher, images: readonly TexelImage[]) {
    this.#patcher = patcher;
    this.dress(images);
  }

  /** Changes the textures, which repeat if there are fewer than kinds of wall. Their alpha is ignored. */
  dress(images: readonly TexelImage[]): void {
    const walls = images.map(({ width, height, data }): Wall => {
      const opaque = data.slice();
      for (let alpha = 3; alpha < opaque.length; alpha += 4) opaque[alpha] = 255;
      const image = this.#patcher.createSource({ width, height, data: opaque, label: 'wall' });
      return { image, left: 0, width, slots: [] };
    });
    this.restore();
    for (const { image } of this.#walls) image.destroy();
    this.#walls = walls;
  }

  restore(): void {
    for (const { slots } of this.#walls) for (const { image } of slots.splice(0)) image.destroy();
    this.#sprayed.clear();
  }

  add(strips: Strips, hit: Hit, top: number, bottom: number, shade: number): void {
    const look = this.#sprayed.get(hit.face) ?? this.#wallOf(hit);
    strips.add(look.image, columnOf(look, hit.u), top, bottom, shade);
  }

  /**
   * Centres a decal on a hit, `v` from the wall's top. Its longer side is `size` of a face's, at most 1.
   * It runs on over the next face of a straight wall, and ends at a corner.
   */
  spray(hit: Hit, v: number, decal: Source, size: number): void {
    const texel = size / Math.max(decal.width, decal.height);
    const left = hit.u - (decal.width * texel) / 2;
    const top = v - (decal.height * texel) / 2;
    stamp(this.#slotOf(hit), decal, left, top, texel);
    const side = left < 0 ? -1 : Number(left + decal.width * texel > 1);
    const next = side !== 0 && beside(hit, side);
    if (next) stamp(this.#slotOf(next), decal, left - side, top, texel);
  }

  #wallOf({ wall }: Hit): Wall {
    return this.#walls[wall % this.#walls.length];
  }

  #slotOf(hit: Hit): Slot {
    const slot = this.#sprayed.get(hit.face) ?? this.#newSlot(this.#wallOf(hit));
    this.#sprayed.set(hit.face, slot);
    return slot;
  }

  /** Takes the next place on the wall's shelves, and stretches the clean wall over it. */
  #newSlot({ image: source, slots }: Wall): Slot {
    const [width, height] = [source.width, source.height].map(slotSide);
    const left = (slots.length % SLOTS_PER_SHELF) * width;
    const shelf = { width: width * SLOTS_PER_SHELF, height, label: 'sprayed faces' };
    const image = left ? slots[slots.length - 1].image : this.#patcher.createSurface(shelf);
    image.paintStrips(
      Array.from({ length: width }, (_, x) => ({
        x: left + x,
        height,
        source,
        u: (x + 0.5) / width,
      })),
    );
    const slot = { image, left, width };
    slots.push(slot);
    return slot;
  }
}
