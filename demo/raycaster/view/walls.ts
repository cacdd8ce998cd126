// The texels of the wall faces. A clean face shows its wall's source, which it shares with many. When
// it is first sprayed it gets a slot of its own on a shelf: a surface with a row of such slots, since
// a strip takes a whole column. So memory follows the sprayed faces, and a frame binds few textures.

import type { Patchable, Patcher, Source, Surface, TexelImage } from 'texpatch';
import { beside, type Hit } from '../world/rays.ts';
import { Strips } from './strips.ts';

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

export class Walls {
  readonly #patcher: Patcher;
  /** Decals go on here and the face is copied back, which cuts them off at the face's edges. */
  readonly #easel: Surface;
  readonly #sprayed = new Map<number, Slot>();
  #walls: Wall[] = [];

  constructor(patcher: Patcher, images: readonly TexelImage[]) {
    this.#patcher = patcher;
    this.#easel = patcher.createSurface({ width: MAX_SLOT, height: MAX_SLOT, label: 'easel' });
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
    const look = this.#lookOf(hit);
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
    this.#sprayFace(hit, decal, left, top, texel);
    const side = left < 0 ? -1 : Number(left + decal.width * texel > 1);
    const next = side !== 0 && beside(hit, side);
    if (next) this.#sprayFace(next, decal, left - side, top, texel);
  }

  /** The decal's corner and the side of its texels are given as parts of the face. */
  #sprayFace(hit: Hit, decal: Source, left: number, top: number, texel: number): void {
    const before = this.#lookOf(hit);
    const slot = this.#sprayed.get(hit.face) ?? this.#newSlot(this.#wallOf(hit));
    const { width } = slot;
    const { height } = slot.image;
    this.#sprayed.set(hit.face, slot);

    const copy = new Strips();
    copy.clear(MAX_SLOT);
    for (; copy.column < width; copy.column++) {
      copy.add(before.image, columnOf(before, (copy.column + 0.5) / width), 0, height, 1);
    }
    this.#easel.paintStrips(copy.frame());

    // A face is square whatever its texture's shape, so each axis has a scale of its own.
    this.#easel.apply(decal, {
      x: left * width,
      y: top * height,
      scale: [texel * width, texel * height],
      filter: 'linear',
      blend: 'over',
    });
    slot.image.apply(this.#easel, { x: slot.left, from: { x: 0, y: 0, width, height } });
  }

  #wallOf({ wall }: Hit): Wall {
    return this.#walls[wall % this.#walls.length];
  }

  #lookOf(hit: Hit): Look {
    return this.#sprayed.get(hit.face) ?? this.#wallOf(hit);
  }

  #newSlot({ image: source, slots }: Wall): Slot {
    const width = slotSide(source.width);
    const place = slots.length % SLOTS_PER_SHELF;
    const shelf = { width: width * SLOTS_PER_SHELF, height: slotSide(source.height) };
    const image = place
      ? slots[slots.length - 1].image
      : this.#patcher.createSurface({ ...shelf, label: 'sprayed faces' });
    const slot = { image, left: place * width, width };
    slots.push(slot);
    return slot;
  }
}
