// A Radiance file is lines of text, an empty line, a line with its size, and rows of RGBE texels: three
// mantissas that share an exponent. A packed row has each of those four bytes as a plane of runs.

/** The lines of the header that are kept as tags. */
export const TAG_NAMES = ['GAMMA', 'PRIMARIES', 'EXPOSURE', 'COLORCORR', 'PIXASPECT'];

export const FORMAT = '32-bit_rle_rgbe';

/** A value is its mantissa times two to the power of its exponent less this. */
export const EXPONENT_BIAS = 136;

/** A count above this starts a run of that many more. Any other is the number of bytes that follow. */
export const RUN = 128;

/** A packed row starts with two bytes of this, and its width. */
export const PACKED_MARK = 2;

export const canPack = (width: number): boolean => width >= 8 && width < 0x8000;
