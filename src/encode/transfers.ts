// Moving rectangles unchanged: between subresources, to and from other textures, and to the host.

import { FORMATS, type Format } from '../common/formats.ts';
import { powerOfTwo, roundUp } from '../common/numbers.ts';
import { bands } from '../common/rect.ts';
import { BLOCK_HEIGHT, BLOCK_WIDTH, pack } from '../common/wgsl.generated.ts';
import { isBindable, ROW_ALIGNMENT } from '../gpu/usage.ts';
import { type Region, type Subresource, subresourceOf } from '../memory/handles.ts';
import type { ExportOp, ImportOp, ReadOp, UploadOp } from '../plan/ops.ts';
import { TILE } from '../plan/tiles.ts';
import type { Commands } from './commands.ts';
import { copyKernel } from './kernels.ts';

const cornerOf = (
  { context }: Commands,
  { subresource, x, y }: Region,
): GPUTexelCopyTextureInfo => ({
  texture: context.allocations.get(subresource.texture),
  mipLevel: subresource.level,
  origin: [x, y, subresource.texture.layer],
});

/** A compute copy, which on some GPUs is many times faster than `copyTextureToTexture`. */
export function encodeCopy(
  commands: Commands,
  source: Subresource,
  from: { x: number; y: number },
  to: Region,
): void {
  const { subresource, x, y, width, height } = to;
  const area = commands.area(to, 0, [x - from.x, y - from.y]);
  commands.spend((width * height) / TILE ** 2);
  commands.dispatch(
    copyKernel(subresource.format),
    { area, source_0: source, surface: subresource },
    Math.ceil(((x % BLOCK_WIDTH) + width) / BLOCK_WIDTH),
    Math.ceil(((y % BLOCK_HEIGHT) + height) / BLOCK_HEIGHT),
  );
}

export function encodeImport(commands: Commands, op: ImportOp): void {
  const { device, allocations, tuning, maxSide } = commands.context;
  const { to } = op;
  const texture = allocations.get(op.texture);
  const format = FORMATS[op.texture.format];
  if (isBindable(device, texture)) {
    encodeCopy(commands, subresourceOf(op.texture), op, to);
    return;
  }
  // A load would decode sRGB, or is not allowed. A copy to the plain format keeps the bytes.
  const plain = format.name.replace('-srgb', '') as Format;
  for (const band of bands(to, to.width * format.bytes, tuning.bandBytes)) {
    const { width, height } = band;
    const staging = commands.frame.texture(plain, {
      width: Math.min(powerOfTwo(width), maxSide),
      height: Math.min(powerOfTwo(height), maxSide),
    });
    const from = { texture, origin: [op.x, op.y + band.y - to.y, op.texture.layer] };
    const staged = { texture: allocations.get(staging.texture) };
    commands.transfer((encoder) => encoder.copyTextureToTexture(from, staged, [width, height]));
    encodeCopy(commands, staging, { x: 0, y: 0 }, { ...band, subresource: to.subresource });
  }
}

export function encodeExport(commands: Commands, op: ExportOp): void {
  const { from } = op;
  const texture = commands.context.allocations.get(op.texture);
  const format = FORMATS[op.texture.format];
  const { subresource } = from;
  const place = op.to ?? { x: from.x, y: from.y, level: subresource.level };
  const rowOf = (y: number): GPUTexelCopyTextureInfo => ({
    texture,
    mipLevel: place.level,
    origin: [place.x, place.y + y - from.y, op.texture.layer],
  });
  if (format.sameLayout) {
    const corner = cornerOf(commands, from);
    commands.transfer((encoder) =>
      encoder.copyTextureToTexture(corner, rowOf(from.y), [from.width, from.height]),
    );
    return;
  }
  const bytesPerRow = roundUp(from.width * format.bytes, ROW_ALIGNMENT);
  const { bandBytes } = commands.context.tuning;
  // One size for every export from a texture, so that a steady frame makes no buffer.
  const size = Math.min(
    bandBytes,
    roundUp(subresource.width * format.bytes, ROW_ALIGNMENT) * subresource.height,
  );
  const rows = commands.frame.buffer('rows', Math.max(size, bytesPerRow));
  for (const { x, y, width, height } of bands(from, bytesPerRow, bandBytes)) {
    const area = commands.area(
      { x, y, width: bytesPerRow / format.bytes, height },
      format.channels,
    );
    const bindings = { area, source_0: subresource, rows };
    commands.cover({ kernel: pack }, bindings, { width: bytesPerRow / 4, height });
    commands.transfer((encoder) =>
      encoder.copyBufferToTexture({ buffer: rows.buffer, bytesPerRow }, rowOf(y), [width, height]),
    );
  }
}

export function encodeUpload(commands: Commands, { bytes, bytesPerRow, to }: UploadOp): void {
  const { queue } = commands.context.device;
  queue.writeTexture(cornerOf(commands, to), bytes, { bytesPerRow }, [to.width, to.height]);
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
