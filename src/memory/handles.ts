// Planning names GPU memory by these plain records. src/gpu/allocations.ts alone turns a handle into a
// WebGPU object, at its first use.

import { FORMATS, type Format, type StorageFormat } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';

interface Allocation {
  readonly label: string;
  readonly bytes: number;
  /** Whether the GPU has been asked for the memory, and has yet to answer. */
  pending?: boolean;
  /** Whether the GPU refused it. */
  failed?: boolean;
}

export interface TextureHandle extends Allocation, Size {
  readonly kind: 'texture';
  readonly format: Format;
  readonly levels: number;
  /** Whether the texture is the caller's, and so outlives its handle. */
  external?: boolean;
  /** The layer of the caller's array or cube that it stands for. Otherwise 0. */
  layer: number;
}

export interface BufferHandle extends Allocation {
  readonly kind: 'upload' | 'scratch' | 'readback';
}

export type Handle = TextureHandle | BufferHandle;

export function textureHandle(
  label: string,
  format: Format,
  { width, height }: Size,
  levels = 1,
): TextureHandle {
  const bytes = width * height * FORMATS[format].bytes;
  return {
    kind: 'texture',
    label,
    bytes,
    layer: 0,
    format,
    width,
    height,
    levels,
  };
}

export function bufferHandle(kind: BufferHandle['kind'], bytes: number): BufferHandle {
  return { kind, label: `texpatch ${kind}`, bytes };
}

/** One mip level of a texture that kernels read and write. */
export interface Subresource extends Size {
  readonly texture: TextureHandle;
  readonly level: number;
  readonly format: StorageFormat;
}

export const levelSize = ({ width, height }: Size, level: number): Size => ({
  width: Math.max(1, width >> level),
  height: Math.max(1, height >> level),
});

export function subresourceOf(texture: TextureHandle, level = 0): Subresource {
  const { width, height } = levelSize(texture, level);
  return { texture, level, width, height, format: FORMATS[texture.format].storage };
}

/** A rectangle of a subresource. */
export interface Region extends Rect {
  readonly subresource: Subresource;
}

export function regionOf(subresource: Subresource, { x, y, width, height }: Rect): Region {
  return { subresource, x, y, width, height };
}

/** The part of a region at `rect`, which is given in coordinates where the region starts at `corner`. */
export function partOf(region: Region, corner: { x: number; y: number }, rect: Rect): Region {
  const { subresource, x, y } = region;
  const { width, height } = rect;
  return { subresource, x: x + rect.x - corner.x, y: y + rect.y - corner.y, width, height };
}

/** Whether a handle is a texture of this format, and of at least this size. */
export const holds = (it: Handle, format: Format, { width, height }: Size): it is TextureHandle =>
  it.kind === 'texture' && it.format === format && it.width >= width && it.height >= height;
