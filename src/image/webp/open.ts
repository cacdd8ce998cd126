import type { Size } from '../../common/rect.ts';
import { orientationIn } from '../exif.ts';
import {
  type Bytes,
  bytesOfTag,
  checkDeclaredSize,
  damaged,
  type OpenFile,
  tagAt,
  truncated,
  unsupported,
  viewOf,
} from '../file.ts';
import { collectTags } from '../tags.ts';
import { FRAME_LIMIT, openInBrowser } from '../video-frame.ts';
import { decodeInWasm } from '../wasm/call.ts';
import { FIRST_CHUNK, FLAGS, findChunk } from './chunks.ts';

const DECODER = { kind: 'WebP', path: '@jsquash/webp/codec/dec/webp_dec' };

/** The longest header ends here. A tiny lossless file can be shorter. */
const HEAD_BYTES = 32;

interface Header extends Size {
  readonly alpha: boolean;
  readonly animated?: boolean;
}

function readHeader(bytes: Bytes): Header {
  const head = new Uint8Array(HEAD_BYTES);
  head.set(bytes.subarray(0, HEAD_BYTES));
  const bits = (at: number, first: number, count: number): number =>
    (viewOf(head).getUint32(at, true) >>> first) % 2 ** count;

  switch (tagAt(head, FIRST_CHUNK)) {
    case 'VP8 ':
      return { width: bits(26, 0, 14), height: bits(26, 16, 14), alpha: false };
    case 'VP8L':
      return {
        width: bits(21, 0, 14) + 1,
        height: bits(21, 14, 14) + 1,
        alpha: bits(21, 28, 1) > 0,
      };
    case 'VP8X':
      return {
        width: bits(24, 0, 24) + 1,
        height: bits(27, 0, 24) + 1,
        alpha: (head[20] & FLAGS.alpha) > 0,
        animated: (head[20] & FLAGS.animation) > 0,
      };
    default:
      throw damaged('WebP', 'it does not start with a header');
  }
}

/** Browsers differ on whether they apply a WebP's EXIF, so its chunk is renamed once read. */
function takeOrientation(bytes: Bytes): number {
  const chunk = findChunk(bytes, 'EXIF');
  chunk?.set(bytesOfTag('JUNK'));
  return orientationIn(chunk?.subarray(8));
}

export const openWebp: OpenFile = async (file, maxSide, _pause, signal) => {
  const end = 8 + viewOf(file).getUint32(4, true);
  if (end > file.length) throw truncated('WebP', file);
  const bytes = file.subarray(0, end);
  const { width, height, alpha, animated } = readHeader(bytes);
  checkDeclaredSize('WebP', { width, height }, FRAME_LIMIT, maxSide);
  const info = {
    components: alpha ? 4 : 3,
    orientation: takeOrientation(bytes),
    tags: collectTags('webp', [], findChunk(bytes, 'ICCP')?.subarray(8)),
  };
  if (typeof VideoFrame !== 'undefined') return openInBrowser('WebP', bytes, info);
  if (animated) throw unsupported('WebP', 'animation', 'Save one frame, or open it in a browser.');
  return decodeInWasm(DECODER, bytes, [], { ...info, width, height }, signal);
};
