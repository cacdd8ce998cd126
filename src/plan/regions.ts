import type { StorageFormat } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';

/** One mip level of a texture that kernels read and write. Planning uses only its size and identity. */
export interface Plane extends Size {
  readonly texture: GPUTexture;
  readonly level: number;
  readonly view: GPUTextureView;
  readonly format: StorageFormat;
}

/** A rectangle of a plane. */
export interface Region extends Rect {
  readonly plane: Plane;
}

/** The part of a region at `rect`, which is given in coordinates where the region starts at `corner`. */
export function partOf(region: Region, corner: { x: number; y: number }, rect: Rect): Region {
  return {
    plane: region.plane,
    x: region.x + rect.x - corner.x,
    y: region.y + rect.y - corner.y,
    width: rect.width,
    height: rect.height,
  };
}
