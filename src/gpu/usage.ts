// WebGPU's flags. They are spelled out because in Node their globals exist only if the caller adds them.

import type { FormatInfo } from '../common/formats.ts';

export const TextureUsage = {
  COPY_SRC: 0x01,
  COPY_DST: 0x02,
  TEXTURE_BINDING: 0x04,
  STORAGE_BINDING: 0x08,
  RENDER_ATTACHMENT: 0x10,
} as const;

export const BufferUsage = {
  MAP_READ: 0x01,
  COPY_SRC: 0x04,
  COPY_DST: 0x08,
  UNIFORM: 0x40,
  STORAGE: 0x80,
} as const;

export const COMPUTE_STAGE = 0x04;
export const MAP_READ = 0x01;
/** Rows in a buffer that is copied to or from a texture start at multiples of this. */
export const ROW_ALIGNMENT = 256;

/** False in compatibility mode. */
export const isCore = (device: GPUDevice): boolean =>
  device.features.has('core-features-and-limits');

export const allows = (texture: GPUTexture, usage: number): boolean =>
  (texture.usage & usage) === usage;

/** Whether kernels can work on the texture itself. */
export const isWorkable = (texture: GPUTexture, format: FormatInfo): boolean =>
  format.storage === format.name &&
  allows(texture, TextureUsage.STORAGE_BINDING | TextureUsage.TEXTURE_BINDING);
