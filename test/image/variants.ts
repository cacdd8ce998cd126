// Two patterns, and the ways in which ImageMagick and OpenImageIO save them. `files/make-variants.ts`
// keeps the results, so that the tests need neither tool.

import { readFileSync } from 'node:fs';
import { image } from '../support/images.ts';
import { grey, opaque } from './blocks.ts';

const [WIDTH, HEIGHT] = [21, 35];

const pattern = (texelAt, format) =>
  image(
    WIDTH,
    Array.from({ length: WIDTH * HEIGHT }, (_, i) => texelAt(i % WIDTH, Math.floor(i / WIDTH))),
    format,
  );

const same = (texel) => texel;
export const greyAlpha = ([, g, , a]) => [g, g, g, a];
/** Only black and full, which five bits hold exactly. */
export const primaries = (texel) => opaque(texel.map((value) => (value > 99 ? 255 : 0)));

/** Runs and changes, under several alphas, in few enough colours for a palette. */
export const bytePattern = (change = same) =>
  pattern((x, y) =>
    change([(x >> 2) * 50, (y >> 3) * 60, x > 12 && x % 2 ? 7 : 200, [255, 128, 1, 0][y % 4]]),
  );

/** Ramps from below 0 to past 1, which half floats hold exactly. */
export const floatPattern = (change = same) =>
  pattern(
    (x, y) => change([8 + x / 4, 4 + y / 8, x < 8 ? -4 : 6, y < 20 ? 1 : 0.5]),
    'rgba32float',
  );

const colour = ([r, g, b]) => [r, g, b, 1];
export const radiant = ([r, g, b]) => [r, g, Math.abs(b), 1];

/** A name, the options that make it, its components, and what becomes of the pattern. */
export const MAGICK_VARIANTS = [
  ['rgba.tga', '', 4],
  ['rgb-rle.tga', '-alpha off -type TrueColor -compress RLE', 3, opaque],
  ['grey.tga', '-type Grayscale', 1, grey],
  ['palette.tga', '-alpha off -type Palette -compress RLE', 3, opaque],
  ['five-bits.tga', '-alpha off -type TrueColor -depth 5', 3, primaries],
];

const COMPRESSIONS = ['none', 'rle', 'zips', 'zip', 'piz', 'pxr24'];

/** As above, from the float pattern. */
export const OIIO_VARIANTS = [
  ...COMPRESSIONS.map((name) => [`${name}.exr`, `-d half --compression ${name}`, 4]),
  ['float.exr', '--ch R,G,B -d float --compression pxr24', 3, colour],
  ['mixed.exr', '-d half -d G=float --compression piz', 4],
  ['tiles.exr', '-d half --tile 16 16', 4],
  ['moved.exr', '-d half --origin -3+7 --attrib openexr:lineOrder decreasingY', 4],
  ['depth.exr', '--ch Z=G -d float', 1, ([, g]) => [g, g, g, 1]],
  ['grey-alpha.exr', '--ch Y=G,A -d half', 2, greyAlpha],
  ['layers.exr', '--ch aov.Z=A,lit.R=R,lit.G=G,lit.B=B -d half', 3, colour],
  [
    'aces.exr',
    '--ch R,G,B -d half --attrib:type=float[8] chromaticities .7347,.2653,0,1,.0001,-.077,.32168,.33767',
    3,
    colour,
  ],
  ['radiance.hdr', '--ch R,G,B --abs', 3, radiant],
];

/** Each is kept with OpenImageIO's own reading of it, as `b44.read.exr` and so on. */
export const LOSSY_COMPRESSIONS = ['b44', 'b44a', 'dwaa', 'dwab'];

export const fixture = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));
export const typeOf = (name) => name.split('.').at(-1).replace('jpg', 'jpeg');
export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
