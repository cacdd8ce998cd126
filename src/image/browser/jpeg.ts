import { type Bytes, damaged, truncated, viewOf } from '../file.ts';
import type { Outline } from './outline.ts';

const END_OF_IMAGE = 0xd9;

/** Three markers in the range of the frame headers are tables. */
const isFrameHeader = (marker: number): boolean =>
  marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** The others are padding, restarts, or a byte of 255 in the compressed data. */
const hasLength = (marker: number): boolean =>
  marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > END_OF_IMAGE);

/** Walks from marker to marker, so that the end of a thumbnail is not taken for the image's. */
export function outlineJpeg(bytes: Bytes): Outline {
  const view = viewOf(bytes);
  let outline: Outline | undefined;
  for (let at = 0; at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1];
    if (marker === END_OF_IMAGE) {
      if (outline) return outline;
      throw damaged('JPEG', 'it has no frame header');
    }
    if (!hasLength(marker)) continue;
    if (at + 10 > bytes.length) break;
    if (isFrameHeader(marker)) {
      const [height, width] = [view.getUint16(at + 5), view.getUint16(at + 7)];
      // CMYK arrives as RGB.
      outline ??= { width, height, components: bytes[at + 9] === 1 ? 1 : 3 };
    }
    at += 1 + view.getUint16(at + 2);
  }
  throw truncated('JPEG', bytes);
}
