// Moving rectangles unchanged: between subresources, to and from other textures, and to the host.

import * as bind from '../common/bindings.generated.ts';
import { FORMATS, type Format } from '../common/formats.ts';
import { powerOfTwo, roundUp } from '../common/numbers.ts';
import { bands } from '../common/rect.ts';
import { isBindable, ROW_ALIGNMENT } from '../gpu/usage.ts';
import { type Region, type Subresource, subresourceOf } from '../memory/handles.ts';
import type { ExportOp, ImportOp, ReadOp } from '../plan/ops.ts';
import type { Commands } from './commands.ts';
import { packKernel } from './kernels.ts';
import { encodeCopy } from './patches.ts';

/** A texel of any texture, as the copy commands name it. */
const texelOf = (
  { context }: Commands,
  { texture, level }: Pick<Subresource, 'texture' | 'level'>,
  x: number,
  y: number,
): GPUTexelCopyTextureInfo => ({
  texture: context.allocations.get(texture),
  mipLevel: level,
  origin: [x, y, texture.layer],
});

const cornerOf = (commands: Commands, { subresource, x, y }: Region): GPUTexelCopyTextureInfo =>
  texelOf(commands, subresource, x, y);

export function encodeImport(commands: Commands, op: ImportOp): void {
  const { device, allocations, tuning, maxSide } = commands.context;
  const { texture, to } = op;
  const source = subresourceOf(texture);
  if (isBindable(device, allocations.get(texture))) {
    encodeCopy(commands, source, to, op.x, op.y);
    return;
  }
  // A load would decode sRGB, or is not allowed. A copy to the plain format keeps the bytes.
  const plain = texture.format.replace('-srgb', '') as Format;
  for (const band of bands(to, to.width * FORMATS[plain].bytes, tuning.bandBytes)) {
    const { width, height } = band;
    const staging = commands.frame.texture(plain, {
      width: Math.min(powerOfTwo(width), maxSide),
      height: Math.min(powerOfTwo(height), maxSide),
    });
    const from = texelOf(commands, source, op.x, op.y + band.y - to.y);
    const staged = texelOf(commands, staging, 0, 0);
    commands.transfer((encoder) => encoder.copyTextureToTexture(from, staged, [width, height]));
    encodeCopy(commands, staging, { ...band, subresource: to.subresource }, 0, 0);
  }
}

export function encodeExport(commands: Commands, { from, texture, to }: ExportOp): void {
  const { subresource } = from;
  const { bytes, channels, sameLayout } = FORMATS[texture.format];
  const { x, y, level } = to ?? { ...from, level: subresource.level };
  const rowOf = (row: number): GPUTexelCopyTextureInfo =>
    texelOf(commands, { texture, level }, x, y + row - from.y);
  if (sameLayout) {
    const [source, target] = [cornerOf(commands, from), rowOf(from.y)];
    commands.transfer((encoder) =>
      encoder.copyTextureToTexture(source, target, [from.width, from.height]),
    );
    return;
  }
  const bytesPerRow = roundUp(from.width * bytes, ROW_ALIGNMENT);
  const { bandBytes } = commands.context.tuning;
  // One size for every export from a texture, so that a steady frame makes no buffer.
  const all = roundUp(subresource.width * bytes, ROW_ALIGNMENT) * subresource.height;
  const rows = commands.frame.buffer('rows', Math.max(Math.min(all, bandBytes), bytesPerRow));
  for (const band of bands(from, bytesPerRow, bandBytes)) {
    const { width, height } = band;
    const area = commands.area({ ...band, width: bytesPerRow / bytes }, channels);
    const target = rowOf(band.y);
    commands.cover(
      packKernel,
      { [bind.area]: area, [bind.source_0]: subresource, [bind.rows]: rows },
      { width: bytesPerRow / 4, height },
    );
    commands.transfer((encoder) =>
      encoder.copyBufferToTexture({ buffer: rows.buffer, bytesPerRow }, target, [width, height]),
    );
  }
}

export function encodeRead(commands: Commands, op: ReadOp): void {
  const { bytesPerRow } = op;
  const buffer = commands.context.allocations.get(op.buffer);
  if (op.clear) commands.transfer((encoder) => encoder.clearBuffer(buffer));
  for (const { from, offset } of op.pieces) {
    const [corner, size] = [cornerOf(commands, from), [from.width, from.height]];
    commands.transfer((encoder) =>
      encoder.copyTextureToBuffer(corner, { buffer, offset, bytesPerRow }, size),
    );
  }
}

/** Moves nothing, but makes the encoder's work fall if the resource's memory was refused. */
export function touch(encoder: GPUCommandEncoder, resource: GPUTexture | GPUBuffer): void {
  if ('size' in resource) encoder.clearBuffer(resource, 0, 0);
  else encoder.copyTextureToTexture({ texture: resource }, { texture: resource }, [0, 0, 0]);
}
