// WebGPU's flags. They are spelled out because in Node their globals exist only if the caller adds them.

import type { FormatInfo } from '../common/formats.ts';
import * as TextureUsage from './texture-usage.ts';

export { TextureUsage };

const COPY_SRC = 0x04;
const COPY_DST = 0x08;
const UNIFORM = 0x40;
const STORAGE = 0x80;
export const MAP_READ = 0x01;

/** By the kind of buffer. */
export const BUFFER_USAGE = {
  upload: COPY_DST | STORAGE | UNIFORM,
  scratch: COPY_DST | COPY_SRC | STORAGE,
  readback: COPY_DST | MAP_READ,
};

export const COMPUTE_STAGE = 0x04;
/** Rows in a buffer that is copied to or from a texture start at multiples of this. */
export const ROW_ALIGNMENT = 256;

/** False in compatibility mode. */
export const isCore = (device: GPUDevice): boolean =>
  device.features.has('core-features-and-limits');

export const allows = (texture: GPUTexture, usage: number): boolean =>
  (texture.usage & usage) === usage;

/** Whether a load gives a layer's own bytes. It would decode sRGB, and compatibility mode binds no single layer. */
export const isBindable = (device: GPUDevice, texture: GPUTexture): boolean =>
  !texture.format.endsWith('srgb') &&
  allows(texture, TextureUsage.TEXTURE_BINDING) &&
  (texture.depthOrArrayLayers === 1 || isCore(device));

/** Whether kernels can work on the texture itself. */
export const isWorkable = (device: GPUDevice, texture: GPUTexture, format: FormatInfo): boolean =>
  format.storage === format.name &&
  allows(texture, TextureUsage.STORAGE_BINDING) &&
  isBindable(device, texture);
