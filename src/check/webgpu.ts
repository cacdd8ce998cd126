// The caller's WebGPU objects. In Node their classes are not globals, so they are known by shape.

import { PatchError } from '../common/errors.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { allows, isBindable, isCore, isWorkable, TextureUsage } from '../gpu/usage.ts';
import { checkSize } from './geometry.ts';
import { fields, integer, keys, refuse } from './values.ts';

const SUBMIT = keys('timestampWrites');
const INDICES = ['beginningOfPassWriteIndex', 'endOfPassWriteIndex'] as const;
const TIMESTAMPS = keys('querySet', ...INDICES);

const can = (value: unknown, method: string): boolean =>
  typeof (value as Record<string, unknown> | undefined)?.[method] === 'function';

export const isTexture = (value: unknown): value is GPUTexture => can(value, 'createView');

export function checkDevice(value: unknown): GPUDevice {
  if (can(value, 'createComputePipeline')) return value as GPUDevice;
  return refuse('device', value, 'a GPUDevice', 'Get one with await adapter.requestDevice().');
}

export function checkEncoder(value: unknown): GPUCommandEncoder {
  if (can(value, 'beginComputePass')) return value as GPUCommandEncoder;
  return refuse('encoder', value, 'a GPUCommandEncoder');
}

export function checkTimestamps(options: unknown): GPUComputePassTimestampWrites | undefined {
  const { timestampWrites } = fields('options', options, SUBMIT);
  if (timestampWrites === undefined) return undefined;
  const writes = fields('timestampWrites', timestampWrites, TIMESTAMPS);
  const { beginningOfPassWriteIndex: first, endOfPassWriteIndex: last } = writes;
  const set = writes.querySet as GPUQuerySet | undefined;
  if (set?.type !== 'timestamp') return refuse('querySet', set, "a query set of type 'timestamp'");
  for (const key of INDICES)
    if (writes[key] !== undefined) integer(key, writes[key], 0, set.count - 1);
  if (first === last) refuse('endOfPassWriteIndex', last, 'an index other than the beginning');
  return writes as GPUComputePassTimestampWrites;
}

export function checkCreatable(device: GPUDevice, { name }: FormatInfo): void {
  if (name !== 'bgra8unorm-srgb' || isCore(device)) return;
  refuse('format', name, "'rgba8unorm-srgb' in compatibility mode", '', 'unsupported-texture');
}

function unsupported({ label }: GPUTexture, fault: string): never {
  throw new PatchError('unsupported-texture', `The texture "${label}" ${fault}.`);
}

/** The format of a texture that texpatch can read. Only `wrap` can name a `layer`. */
export function checkReadable(
  device: GPUDevice,
  texture: GPUTexture,
  maxSide: number,
  layer?: unknown,
): FormatInfo {
  const { dimension, depthOrArrayLayers: layers, sampleCount: samples } = texture;
  const format: FormatInfo | undefined = FORMATS[texture.format as Format];
  if (!format)
    unsupported(texture, `has format ${texture.format}; use ${Object.keys(FORMATS).join(', ')}`);
  if (dimension !== '2d' || (layers !== 1 && layer === undefined) || samples !== 1) {
    const shape = `${dimension} with ${layers} layers and ${samples} samples`;
    unsupported(texture, `is ${shape}; use a 2d texture with one of each, or wrap one layer`);
  }
  if (!isBindable(device, texture) && !allows(texture, TextureUsage.COPY_SRC))
    unsupported(texture, 'cannot be read; create it with the usage COPY_SRC');
  checkSize(texture, maxSide);
  return format;
}

/** The format of a texture that texpatch can read and write. */
export function checkWrappable(
  device: GPUDevice,
  value: unknown,
  maxSide: number,
  layer: unknown,
): FormatInfo {
  if (!isTexture(value)) return refuse('texture', value, 'a GPUTexture');
  const format = checkReadable(device, value, maxSide, layer);
  if (!isWorkable(device, value, format) && !allows(value, TextureUsage.COPY_DST))
    unsupported(value, 'cannot be written; create it with the usage COPY_DST');
  return format;
}
