import type { Size } from '../../common/rect.ts';
import { type Bytes, damaged, join, viewOf } from '../file.ts';
import { type Chunk, SIGNATURE, writeChunk } from './chunks.ts';

export interface Header extends Size {
  readonly bitDepth: number;
  /** Samples in a texel. With a palette it is one, the index. */
  readonly samples: number;
  readonly indexed?: boolean;
  readonly interlaced?: boolean;
}

/** The colour types of grey, grey and alpha, RGB and RGBA. */
const COLOUR_TYPES = [0, 4, 2, 6];
const INDEXED = 3;

export const rowBytesOf = ({ width, samples, bitDepth }: Header): number =>
  Math.ceil((width * samples * bitDepth) / 8);

export function readHeader(chunk: Chunk | undefined): Header {
  if (chunk?.type === 'CgBI') throw damaged('PNG', 'Xcode has repacked it for iOS');
  if (chunk?.type !== 'IHDR' || chunk.data.length !== 13) {
    throw damaged('PNG', 'it does not start with a header');
  }
  const view = viewOf(chunk.data);
  const [bitDepth, colourType, , , interlace] = chunk.data.subarray(8);
  const indexed = colourType === INDEXED;
  const samples = indexed ? 1 : COLOUR_TYPES.indexOf(colourType) + 1;
  const depths = samples > 1 ? [8, 16] : [1, 2, 4, 8, indexed ? 8 : 16];
  if (samples === 0 || !depths.includes(bitDepth)) {
    throw damaged('PNG', `there is no colour type ${colourType} of ${bitDepth} bits`);
  }
  const [width, height] = [view.getUint32(0), view.getUint32(4)];
  return { width, height, bitDepth, samples, indexed, interlaced: interlace !== 0 };
}

/** The signature and IHDR of a file that is neither indexed nor interlaced. */
export function writeHeader({ width, height, bitDepth, samples }: Header): Bytes {
  const data = new Uint8Array(13);
  viewOf(data).setUint32(0, width);
  viewOf(data).setUint32(4, height);
  data.set([bitDepth, COLOUR_TYPES[samples - 1]], 8);
  return join([SIGNATURE, writeChunk('IHDR', [data])]);
}
