import { type Bytes, damaged, truncated, viewOf } from '../file.ts';
import type { FileInfo } from './info.ts';

const END_OF_IMAGE = 0xd9;

/** Three markers in the range of the frame headers are tables. */
const isFrameHeader = (marker: number): boolean =>
  marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** The others are padding, restarts, or a byte of 255 in the compressed data. */
const hasLength = (marker: number): boolean =>
  marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > END_OF_IMAGE);

/** Walks from marker to marker, so that the end of a thumbnail is not taken for the image's. */
export function inspectJpeg(bytes: Bytes): FileInfo {
  const view = viewOf(bytes);
  let info: FileInfo | undefined;
  for (let at = 0; at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1];
    if (marker === END_OF_IMAGE) {
      if (info) return info;
      throw damaged('JPEG', 'it has no frame header');
    }
    if (!hasLength(marker)) continue;
    if (at + 10 > bytes.length) break;
    if (isFrameHeader(marker)) {
      const [height, width] = [view.getUint16(at + 5), view.getUint16(at + 7)];
      // CMYK arrives as RGB.
      info ??= { width, height, components: bytes[at + 9] === 1 ? 1 : 3 };
    }
    at += 1 + view.getUint16(at + 2);
  }
  throw truncated('JPEG', bytes);
}
