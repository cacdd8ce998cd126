import { orientationIn } from '../exif.ts';
import { type Bytes, damaged, tagAt, truncated, viewOf } from '../file.ts';
import type { FileInfo } from './info.ts';

const FIRST_CHUNK = 12;
/** The longest header ends here. A tiny lossless file can be shorter. */
const HEAD_BYTES = 32;

/** Browsers differ on whether they apply a WebP's EXIF, so its chunk is renamed once read. */
function takeOrientation(bytes: Bytes, end: number): number {
  for (let at = FIRST_CHUNK; at + 8 <= end; ) {
    const length = viewOf(bytes).getUint32(at + 4, true);
    if (tagAt(bytes, at) === 'EXIF') {
      bytes.set(new TextEncoder().encode('JUNK'), at);
      return orientationIn(bytes.subarray(at + 8, at + 8 + length));
    }
    at += 8 + length + (length % 2);
  }
  return 1;
}

export function inspectWebp(bytes: Bytes): FileInfo {
  const head = new Uint8Array(HEAD_BYTES);
  head.set(bytes.subarray(0, HEAD_BYTES));
  const bits = (at: number, first: number, count: number): number =>
    (viewOf(head).getUint32(at, true) >>> first) % 2 ** count;
  const end = 8 + bits(4, 0, 32);
  if (end > bytes.length) throw truncated('WebP', bytes);

  switch (tagAt(head, FIRST_CHUNK)) {
    case 'VP8 ':
      return { width: bits(26, 0, 14), height: bits(26, 16, 14), components: 3 };
    case 'VP8L':
      return {
        width: bits(21, 0, 14) + 1,
        height: bits(21, 14, 14) + 1,
        components: 3 + bits(21, 28, 1),
      };
    case 'VP8X':
      return {
        width: bits(24, 0, 24) + 1,
        height: bits(27, 0, 24) + 1,
        components: 3 + bits(20, 4, 1),
        orientation: takeOrientation(bytes, end),
      };
    default:
      throw damaged('WebP', 'it does not start with a header');
  }
}
