// Reads TGA. The library @lunapaint/tga-codec allocates what a header declares, gigabytes for a file of
// a few bytes, and decodes in one step that cannot be cancelled, so this reader is our own.

import type { Size } from '../../common/rect.ts';
import {
  type Bytes,
  bandsOf,
  checkDeclaredSize,
  type DecodedBand,
  damaged,
  type OpenFile,
  tagAt,
  truncated,
  unsupported,
  viewOf,
} from '../file.ts';
import type { Pause } from '../pace.ts';
import { collectTags } from '../tags.ts';
import {
  ALPHA_TYPE,
  COLOUR,
  EXTENSION_BYTES,
  FOOTER_BYTES,
  FROM_RIGHT,
  FROM_TOP,
  GREY,
  HEADER_BYTES,
  INDEXED,
  MAX_PACKET,
  REPEATED,
  RUN_LENGTH,
  SIGNATURE,
  STRAIGHT_ALPHA,
  TAG_BYTES,
  TAG_PLACES,
} from './layout.ts';

const LIMIT = { side: 65535, square: 32768 };

/** The bits of a texel that each image type allows. */
const DEPTHS: Readonly<Record<number, readonly number[]>> = {
  [INDEXED]: [8, 16],
  [COLOUR]: [15, 16, 24, 32],
  [GREY]: [8, 16],
};

/** Gives the texel at an offset as RGBA in one integer, with red in the lowest byte. */
type ReadTexel = (at: number) => number;

const OPAQUE = 255 << 24;
const widen = (fiveBits: number): number => Math.round(((fiveBits & 31) * 255) / 31);

function colourReader(bytes: Bytes, bits: number): ReadTexel {
  if (bits > 16) {
    return (at) =>
      bytes[at + 2] |
      (bytes[at + 1] << 8) |
      (bytes[at] << 16) |
      (bits === 32 ? bytes[at + 3] << 24 : OPAQUE);
  }
  return (at) => {
    const word = bytes[at] | (bytes[at + 1] << 8);
    return (
      widen(word >> 10) | (widen(word >> 5) << 8) | (widen(word) << 16) | (word >> 15 ? OPAQUE : 0)
    );
  };
}

interface Header extends Size {
  readonly type: number;
  readonly packed: boolean;
  readonly texelBits: number;
  /** Those of a texel, or of an entry of the palette. */
  readonly colourBits: number;
  readonly descriptor: number;
  readonly paletteStart: number;
  readonly texelStart: number;
}

function readHeader(bytes: Bytes): Header {
  if (bytes.length < HEADER_BYTES) throw truncated('TGA', bytes);
  const view = viewOf(bytes);
  const [idBytes, hasPalette, imageType] = bytes;
  const [entryBits, texelBits, descriptor] = [bytes[7], bytes[16], bytes[17]];
  const type = imageType & ~RUN_LENGTH;
  const remedy = 'Save it with 8, 16, 24 or 32 bits and no interleaving.';
  if (!DEPTHS[type].includes(texelBits))
    throw unsupported('TGA', `image type ${imageType} with a depth of ${texelBits}`, remedy);
  if (descriptor >> 6) throw unsupported('TGA', 'interleaving', remedy);
  if (type === INDEXED && !(hasPalette && DEPTHS[COLOUR].includes(entryBits))) {
    throw damaged('TGA', 'its palette is missing');
  }
  const paletteStart = HEADER_BYTES + idBytes;
  return {
    width: view.getUint16(12, true),
    height: view.getUint16(14, true),
    type,
    packed: imageType !== type,
    texelBits,
    colourBits: type === INDEXED ? entryBits : texelBits,
    descriptor,
    paletteStart,
    texelStart: paletteStart + hasPalette * view.getUint16(5, true) * Math.ceil(entryBits / 8),
  };
}

function texelReader(
  bytes: Bytes,
  { type, texelBits, colourBits, paletteStart }: Header,
): ReadTexel {
  const wide = texelBits === 16;
  if (type === GREY) return (at) => (bytes[at] * 0x010101) | (wide ? bytes[at + 1] << 24 : OPAQUE);
  const readColour = colourReader(bytes, colourBits);
  if (type === COLOUR) return readColour;
  const [first, count] = [3, 5].map((at) => viewOf(bytes).getUint16(at, true));
  const entryBytes = Math.ceil(colourBits / 8);
  const palette = new Int32Array(count).map((_, i) => readColour(paletteStart + i * entryBytes));
  return (at) => {
    const index = (bytes[at] | (wide ? bytes[at + 1] << 8 : 0)) - first;
    if (index < 0 || index >= count) throw damaged('TGA', 'a texel is not in its palette');
    return palette[index];
  };
}

/** The bands share one array. Some writers let a packet run on into the next row, so any may. */
function* decodeBands(bytes: Bytes, header: Header, addedAlpha: number): Generator<DecodedBand> {
  const readTexel = texelReader(bytes, header);
  const texelBytes = Math.ceil(header.texelBits / 8);
  const bands = bandsOf(header);
  const room = new Int32Array(bands[0].width * bands[0].height);
  let [at, repeated] = [header.texelStart, false];
  let left = header.packed ? 0 : Infinity;
  for (const band of bands) {
    const count = band.width * band.height;
    for (let i = 0; i < count; i++) {
      if (left === 0) {
        repeated = bytes[at] >= REPEATED;
        left = (bytes[at++] & ~REPEATED) + 1;
      }
      if (at + texelBytes > bytes.length) throw truncated('TGA', bytes);
      room[i] = readTexel(at) | addedAlpha;
      if (--left === 0 || !repeated) at += texelBytes;
    }
    yield { ...band, rgba: new Uint8Array(room.buffer, 0, count * 4) };
  }
}

function extensionOf(bytes: Bytes): Bytes | undefined {
  if (bytes.length < HEADER_BYTES + FOOTER_BYTES) return undefined;
  if (tagAt(bytes, bytes.length - SIGNATURE.length, SIGNATURE.length) !== SIGNATURE)
    return undefined;
  const start = viewOf(bytes).getUint32(bytes.length - FOOTER_BYTES, true);
  const extension = bytes.subarray(start, start + EXTENSION_BYTES);
  return start > 0 && extension.length === EXTENSION_BYTES ? extension : undefined;
}

/**
 * Writers disagree on how to declare alpha. Many use all 32 bits and declare none, and others leave the
 * spare bits zero. So spare bits that are not declared are alpha only if some texel has them set.
 */
async function hasAlpha(
  bytes: Bytes,
  header: Header,
  extension: Bytes | undefined,
  pause: Pause,
): Promise<boolean> {
  const { type, colourBits, descriptor } = header;
  if (colourBits !== 16 && colourBits !== 32) return false;
  const declared = (descriptor & 15) > 0;
  if (extension && extension[ALPHA_TYPE] >= STRAIGHT_ALPHA) return true;
  if (type !== GREY && colourBits === 16) return declared;
  if (declared) return true;
  if (extension) return false;
  for (const { rgba } of decodeBands(bytes, header, 0)) {
    for (let i = 3; i < rgba.length; i += 4) if (rgba[i] > 0) return true;
    await pause();
  }
  return false;
}

export const openTga: OpenFile = async (bytes, maxSide, pause) => {
  const header = readHeader(bytes);
  const { width, height, descriptor } = header;
  checkDeclaredSize('TGA', header, LIMIT, maxSide);
  // A file that is far too short is refused before its texels take any memory.
  const texelBytes = Math.ceil(header.texelBits / 8);
  const leastBytes = width * height * (header.packed ? (1 + texelBytes) / MAX_PACKET : texelBytes);
  if (header.texelStart + leastBytes > bytes.length) throw truncated('TGA', bytes);

  const extension = extensionOf(bytes);
  const alpha = await hasAlpha(bytes, header, extension, pause);
  const records = Object.entries(TAG_PLACES).flatMap(([name, at]): [string, Bytes][] => {
    const fraction = extension?.subarray(at, at + TAG_BYTES);
    // A denominator of zero marks a field that is not used.
    return fraction?.subarray(2).some(Boolean) ? [[name, fraction]] : [];
  });
  const [upright, mirrored] = descriptor & FROM_TOP ? [1, 2] : [4, 3];
  return {
    width,
    height,
    components: (header.type === GREY ? 1 : 3) + (alpha ? 1 : 0),
    bitDepth: 8,
    orientation: descriptor & FROM_RIGHT ? mirrored : upright,
    tags: collectTags('tga', records),
    bands: () => decodeBands(bytes, header, alpha ? 0 : OPAQUE),
  };
};
