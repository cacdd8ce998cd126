import { tagAt, viewOf } from './file.ts';

const ORIENTATION_TAG = 0x112;
const ENTRY_BYTES = 12;

/** The orientation in a block of EXIF data. Without a valid one the image is upright, which is 1. */
export function orientationIn(exif: Uint8Array | undefined): number {
  if (!exif) return 1;
  // Some writers keep the prefix that the block has in a JPEG.
  const tiff = tagAt(exif, 0) === 'Exif' ? exif.subarray(6) : exif;
  const view = viewOf(tiff);
  const little = tagAt(tiff, 0, 2) === 'II';
  const short = (at: number): number => (at + 2 <= tiff.length ? view.getUint16(at, little) : 0);
  const directory = tiff.length < 8 ? 0 : view.getUint32(4, little);
  for (let entry = 0; entry < short(directory); entry++) {
    const at = directory + 2 + entry * ENTRY_BYTES;
    const value = short(at + 8);
    if (short(at) === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
  }
  return 1;
}
