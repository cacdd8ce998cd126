// TGA and Radiance HDR, through the loaders of three.js. They trust a file's header, so it is checked first.

import { expose, transfer } from 'comlink';
import { FloatType } from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { TGALoader } from 'three/addons/loaders/TGALoader.js';
import type { Size } from '../common/geometry.ts';
import type { Picture } from '../common/picture.ts';
import { sizeText } from '../common/text.ts';
import { type FileKind, TGA_HEADER_BYTES } from './kinds.ts';

const MAX_SIDE = 16384;
const HDR_HEADER_BYTES = 4096;

function checkSize(size: Size): Size {
  if (Math.max(size.width, size.height) <= MAX_SIDE) return size;
  throw new Error(`The image is ${sizeText(size)}, and the limit is ${MAX_SIDE} a side.`);
}

/** Where a TGA's texels end. Its loader would take those past the file's end for zeros. */
function tgaEnd(file: DataView, { width, height }: Size): number {
  const texelBytes = file.getUint8(16) / 8;
  const palette = file.getUint8(1) * file.getUint16(5, true) * Math.ceil(file.getUint8(7) / 8);
  let end = TGA_HEADER_BYTES + file.getUint8(0) + palette;
  const runLength = file.getUint8(2) > 8;
  if (!runLength) return end + width * height * texelBytes;
  for (let left = width * height; left > 0; ) {
    if (end >= file.byteLength) return Infinity;
    const packet = file.getUint8(end);
    const count = (packet & 0x7f) + 1;
    end += 1 + texelBytes * (packet & 0x80 ? 1 : count);
    left -= count;
  }
  return end;
}

function readTga(bytes: ArrayBuffer): Picture {
  const file = new DataView(bytes);
  const size = checkSize({ width: file.getUint16(12, true), height: file.getUint16(14, true) });
  if (tgaEnd(file, size) > bytes.byteLength) throw new Error('The TGA file is cut short.');
  return { ...size, depth: '8-bit', data: new TGALoader().parse(bytes).data } as Picture;
}

function readHdr(bytes: ArrayBuffer): Picture {
  const header = new TextDecoder().decode(bytes.slice(0, HDR_HEADER_BYTES));
  const [, height = 0, width = 0] = header.match(/^\s*-Y\s+(\d+)\s+\+X\s+(\d+)/m) ?? [];
  checkSize({ width: Number(width), height: Number(height) });
  const image = new HDRLoader().setDataType(FloatType).parse(bytes);
  const picture = { width: image.width, height: image.height, depth: 'HDR', data: image.data };
  const rowsEndEarly = (image.data as Float32Array).at(-1) !== 1;
  if (rowsEndEarly) throw new Error('The HDR file is cut short.');
  return picture as Picture;
}

expose(async (file: Blob, kind: FileKind): Promise<Picture> => {
  const picture = (kind === 'tga' ? readTga : readHdr)(await file.arrayBuffer());
  return transfer(picture, [picture.data.buffer]);
});
