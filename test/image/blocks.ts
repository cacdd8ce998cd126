import { image } from '../support/images.ts';

/** How the stored rows `0 1 2` and `3 4 5` are shown, for each EXIF orientation. */
export const SHOWN = [
  [1, '012 345'],
  [2, '210 543'],
  [3, '543 210'],
  [4, '345 012'],
  [5, '03 14 25'],
  [6, '30 41 52'],
  [7, '52 41 30'],
  [8, '25 14 03'],
];

/** A block of EXIF data with one entry, in either byte order. */
export function exif(orientation, order = 'II') {
  const [head, tail] =
    order === 'II'
      ? ['49492a00 08000000 0100 1201 0300 01000000', `0${orientation}000000 00000000`]
      : ['4d4d002a 00000008 0001 0112 0003 00000001', `000${orientation}0000 00000000`];
  return Buffer.from(`${head}${tail}`.replaceAll(' ', ''), 'hex');
}

/** The last two lose their colour if anything premultiplies them. */
export const COLOURS = [
  [220, 40, 40, 255],
  [40, 200, 60, 255],
  [30, 60, 210, 255],
  [240, 220, 50, 128],
  [200, 100, 50, 1],
  [255, 0, 0, 0],
];

export const BLOCK = 16;

/** Squares of flat colour, which even a lossy file holds closely. */
export function blocks(layout = SHOWN[0][1], change = (texel) => texel) {
  const repeat = (items) => items.flatMap((item) => new Array(BLOCK).fill(item));
  const rows = layout.split(' ').map((row) => repeat([...row].map((i) => change(COLOURS[i]))));
  return image(rows[0].length, repeat(rows).flat());
}

export const opaque = ([r, g, b]) => [r, g, b, 255];
export const grey = ([, g]) => [g, g, g, 255];
