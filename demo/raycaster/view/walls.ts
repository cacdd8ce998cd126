// The texels of the wall faces. A clean face shows its wall's source, which it shares with many. When
// it is first sprayed it gets its own region of an atlas. The regions lie in one row, since
// a strip takes a whole column. So memory follows the sprayed faces, and a frame binds few textures.

import type { Patchable, Patcher, Source, Surface, TexelImage } from 'texpatch';
import { beside, type Hit } from '../world/rays.ts';
import type { Strips } from './strips.ts';

const MIN_SIDE = 512;
const MAX_SIDE = 1024;
const REGIONS_PER_ATLAS = 8;

/** A whole multiple of a wall's side where that fits, so that a copy looks just like the original. */
const regionSide = (side: number): number => Math.min(side * Math.ceil(MIN_SIDE / side), MAX_SIDE);

/** The columns of an image that a face shows. */
interface FaceTexture {
  readonly image: Patchable;
  readonly left: number;
  readonly width: number;
}

interface AtlasRegion extends FaceTexture {
  readonly image: Surface;
}

interface Wall extends FaceTexture {
  readonly image: Source;
  readonly regions: AtlasRegion[];
}

/** Aims at the middle of a texel, so that rounding never reaches the next region. */
const columnOf = ({ image, left, width }: FaceTexture, u: number): number =>
  (left + Math.floor(u * width) + 0.5) / image.width;

/** Blends a decal onto a face. Its corner `x`, `y` and the side of its texels are parts of the face. */
function stamp(
  { image, left, width }: AtlasRegion,
  decal: Source,
  x: number,
  y: number,
  texel: number,
): void {
  const { height } = image;
  // What hangs over the face's edges lands on other regions, which are then put back.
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
  readonly #sprayed = new Map<number, AtlasRegion>();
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
      return { image, left: 0, width, regions: [] };
    });
    this.restore();
    for (const { image } of this.#walls) image.destroy();
    this.#walls = walls;
  }

  restore(): void {
    for (const { regions } of this.#walls)
      for (const { image } of regions.splice(0)) image.destroy();
    this.#sprayed.clear();
  }

  add(strips: Strips, hit: Hit, top: number, bottom: number, shade: number): void {
    const face = this.#sprayed.get(hit.face) ?? this.#wallOf(hit);
    strips.add(face.image, columnOf(face, hit.u), top, bottom, shade);
  }

  /**
   * Centres a decal on a hit, `v` from the wall's top. Its longer side is `size` of a face's, at most 1.
   * It runs on over the next face of a straight wall, and ends at a corner.
   */
  spray(hit: Hit, v: number, decal: Source, size: number): void {
    const texel = size / Math.max(decal.width, decal.height);
    const left = hit.u - (decal.width * texel) / 2;
    const top = v - (decal.height * texel) / 2;
    stamp(this.#regionOf(hit), decal, left, top, texel);
    const side = left < 0 ? -1 : Number(left + decal.width * texel > 1);
    const next = side !== 0 && beside(hit, side);
    if (next) stamp(this.#regionOf(next), decal, left - side, top, texel);
  }

  #wallOf({ wall }: Hit): Wall {
    return this.#walls[wall % this.#walls.length];
  }

  #regionOf(hit: Hit): AtlasRegion {
    const region = this.#sprayed.get(hit.face) ?? this.#newRegion(this.#wallOf(hit));
    this.#sprayed.set(hit.face, region);
    return region;
  }

  /** Takes the next region of the wall's atlases, and stretches the clean wall over it. */
  #newRegion({ image: source, regions }: Wall): AtlasRegion {
    const [width, height] = [source.width, source.height].map(regionSide);
    const left = (regions.length % REGIONS_PER_ATLAS) * width;
    const atlas = { width: width * REGIONS_PER_ATLAS, height, label: 'sprayed faces' };
    const image = left ? regions[regions.length - 1].image : this.#patcher.createSurface(atlas);
    image.paintStrips(
      Array.from({ length: width }, (_, x) => ({
        x: left + x,
        height,
        source,
        u: (x + 0.5) / width,
      })),
    );
    const region = { image, left, width };
    regions.push(region);
    return region;
  }
}
