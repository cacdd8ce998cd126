// Moving rectangles unchanged: between planes, to and from other textures, and to the host.

import type { Format } from '../common/formats.ts';
import { powerOfTwo, roundUp } from '../common/numbers.ts';
import { bands } from '../common/rect.ts';
import { copy, pack } from '../common/wgsl.generated.ts';
import { planeOf } from '../gpu/resources.ts';
import { allows, ROW_ALIGNMENT, TextureUsage } from '../gpu/usage.ts';
import type { ExportOp, ImportOp, ReadOp } from '../plan/ops.ts';
import type { Region } from '../plan/regions.ts';
import { TILE } from '../plan/tiles.ts';
import type { Commands } from './commands.ts';
import type { Context } from './context.ts';
import { copyKernel } from './kernels.ts';

const { BLOCK_WIDTH, BLOCK_HEIGHT } = copy.constants;

const cornerOf = ({ plane, x, y }: Region): GPUTexelCopyTextureInfo => ({
  texture: plane.texture,
  mipLevel: plane.level,
  origin: [x, y],
});

/** A compute copy, which on some GPUs is many times faster than `copyTextureToTexture`. */
export function encodeCopy(
  commands: Commands,
  source: GPUTextureView,
  from: { x: number; y: number },
  { plane, x, y, width, height }: Region,
): void {
  const params = commands.struct(copy.structs.Copy, {
    start: [x, y],
    end: [x + width, y + height],
    shift: [from.x - x, from.y - y],
  });
  commands.spend((width * height) / TILE ** 2);
  commands.dispatch(
    copyKernel(plane.format),
    { copy: params, source, destination: plane.view },
    Math.ceil(((x % BLOCK_WIDTH) + width) / BLOCK_WIDTH),
    Math.ceil(((y % BLOCK_HEIGHT) + height) / BLOCK_HEIGHT),
  );
}

export function encodeImport(commands: Commands, context: Context, op: ImportOp): void {
  const { texture, format, to } = op;
  if (!format.srgb && allows(texture, TextureUsage.TEXTURE_BINDING)) {
    encodeCopy(commands, planeOf(texture).view, op, to);
    return;
  }
  // A load would decode sRGB, or is not allowed. A copy to the plain format keeps the bytes.
  const plain = format.name.replace('-srgb', '') as Format;
  for (const band of bands(to, to.width * format.bytes, context.tuning.bandBytes)) {
    const { width, height } = band;
    const staging = commands.frame.plane(plain, {
      width: Math.min(powerOfTwo(width), context.maxSide),
      height: Math.min(powerOfTwo(height), context.maxSide),
    });
    const from = { texture, origin: [op.x, op.y + band.y - to.y] };
    commands.transfer((encoder) =>
      encoder.copyTextureToTexture(from, { texture: staging.texture }, [width, height]),
    );
    encodeCopy(commands, staging.view, { x: 0, y: 0 }, { ...band, plane: to.plane });
  }
}

export function encodeExport(commands: Commands, context: Context, op: ExportOp): void {
  const { from, texture, format } = op;
  const { plane } = from;
  const place = op.to ?? { x: from.x, y: from.y, level: plane.level };
  const rowOf = (y: number): GPUTexelCopyTextureInfo => ({
    texture,
    mipLevel: place.level,
    origin: [place.x, place.y + y - from.y],
  });
  if (format.sameLayout) {
    commands.transfer((encoder) =>
      encoder.copyTextureToTexture(cornerOf(from), rowOf(from.y), [from.width, from.height]),
    );
    return;
  }
  const bytesPerRow = roundUp(from.width * format.bytes, ROW_ALIGNMENT);
  for (const { x, y, width, height } of bands(from, bytesPerRow, context.tuning.bandBytes)) {
    const rows = commands.frame.buffer('rows', bytesPerRow * height);
    const params = commands.struct(pack.structs.Pack, {
      start: [x, y],
      size: [width, height],
      channels: format.channels,
      row_words: bytesPerRow / 4,
    });
    commands.invoke(pack, { pack: params, surface: plane.view, rows }, bytesPerRow / 4, height);
    commands.transfer((encoder) =>
      encoder.copyBufferToTexture({ buffer: rows.buffer, bytesPerRow }, rowOf(y), [width, height]),
    );
  }
}

export function encodeRead(commands: Commands, op: ReadOp): void {
  const { buffer, bytesPerRow } = op;
  commands.transfer((encoder) => {
    if (op.clear) encoder.clearBuffer(buffer);
    for (const { from, offset } of op.pieces) {
      const size = [from.width, from.height];
      encoder.copyTextureToBuffer(cornerOf(from), { buffer, offset, bytesPerRow }, size);
    }
  });
}
