// TGA and Radiance HDR, through the loaders of three.js. They trust a file's header, so it is checked first.

import { expose, transfer } from 'comlink';
import { FloatType } from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { TGALoader } from 'three/addons/loaders/TGALoader.js';
import type { Size } from '../common/geometry.ts';
import type { HostImage } from '../common/host-image.ts';
import { sizeText } from '../common/text.ts';
import type { Decoder } from './decode.ts';
import { TGA_HEADER_BYTES } from './kinds.ts';

const MAX_SIDE = 16384;
const HDR_HEADER_BYTES = 4096;

function checkSize(size: Size, maxSide: number): Size {
  if (size.width * size.height === 0) throw new Error(`The image is empty: ${sizeText(size)}.`);
  if (Math.max(size.width, size.height) <= maxSide) return size;
  throw new Error(`The image is ${sizeText(size)}, and the limit is ${maxSide} a side.`);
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

function readTga(bytes: ArrayBuffer, maxSide: number): HostImage {
  const file = new DataView(bytes);
  const size = checkSize(
    { width: file.getUint16(12, true), height: file.getUint16(14, true) },
    maxSide,
  );
  if (tgaEnd(file, size) > bytes.byteLength) throw new Error('The TGA file is cut short.');
  return { ...size, depth: '8-bit', data: new TGALoader().parse(bytes).data } as HostImage;
}

/** Where an HDR file's rows end, which its loader does not check either. */
function hdrEnd(file: Uint8Array, start: number, { width, height }: Size): number {
  const runLength =
    width >= 8 && file[start] === 2 && file[start + 1] === 2 && file[start + 2] < 128;
  if (!runLength) return start + width * height * 4;
  let end = start;
  for (let row = 0; row < height; row++) {
    end += 4;
    for (let left = 4 * width; left > 0; ) {
      if (end >= file.length) return Infinity;
      const packet = file[end];
      end += packet > 128 ? 2 : 1 + packet;
      left -= packet > 128 ? packet - 128 : packet;
    }
  }
  return end;
}

function readHdr(bytes: ArrayBuffer, maxSide: number): HostImage {
  const file = new Uint8Array(bytes);
  const header = String.fromCharCode(...file.subarray(0, HDR_HEADER_BYTES));
  const line = /^-Y +(\d+) +\+X +(\d+)\s*?\n/m.exec(header);
  if (!line)
    throw new Error('The HDR file is cut short, or its rows do not run from the top left.');
  const size = checkSize({ width: Number(line[2]), height: Number(line[1]) }, maxSide);
  const end = hdrEnd(file, line.index + line[0].length, size);
  if (end > file.length) throw new Error('The HDR file is cut short.');
  const { data } = new HDRLoader().setDataType(FloatType).parse(bytes.slice(0, end));
  return { ...size, depth: 'HDR', data } as HostImage;
}

const decode: Decoder = async (file, { kind, maxSide }) => {
  const read = kind === 'tga' ? readTga : readHdr;
  const image = read(await file.arrayBuffer(), Math.min(maxSide, MAX_SIDE));
  return transfer(image, [image.data.buffer]);
};

expose(decode);
