// The outline of a PSD. Its library reads past a file's end without a word, so the lengths are checked here.

import { truncated, unsupported, viewOf } from '../../image/file.ts';
import { checkFile } from './document.ts';
import { KIND } from './psd.ts';

export const CMYK = 4;

const HEADER_BYTES = 26;
const OTHER_COLOURS: Readonly<Record<number, string>> = {
  7: 'several inks',
  8: 'duotone colour',
  9: 'Lab colour',
};
const [RAW, RUN_LENGTHS] = [0, 1];

/** Refuses a file that is too large, has other colours or ends early. Returns its colour mode. */
export function checkHeader(bytes: Uint8Array): number {
  let at = 0;
  const skip = (count: number): number => {
    at += count;
    if (at > bytes.length) throw truncated(KIND, bytes);
    return at - count;
  };
  const read = (count: number): number =>
    bytes.subarray(skip(count), at).reduce((value, byte) => 256 * value + byte, 0);

  skip(HEADER_BYTES);
  const header = viewOf(bytes);
  const [version, channels, depth, colours] = [4, 12, 22, 24].map((it) => header.getUint16(it));
  const [height, width] = [header.getUint32(14), header.getUint32(18)];
  checkFile(KIND, { width, height, float: false, layers: [], composite: undefined });
  if (colours in OTHER_COLOURS)
    throw unsupported(KIND, OTHER_COLOURS[colours], 'Convert it to RGB.');

  // The palette, the resources and the layers each start with their length. Some of a PSB's are twice as wide.
  const wide = version === 2 ? 2 : 1;
  for (const lengthBytes of [4, 4, 4 * wide]) skip(read(lengthBytes));
  const [compression, rows] = [read(2), channels * height];
  let composite = compression === RAW ? rows * Math.ceil((width * depth) / 8) : 0;
  for (let row = 0; compression === RUN_LENGTHS && row < rows; row++) composite += read(2 * wide);
  skip(composite);
  return colours;
}
