export const MIB = 2 ** 20;

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export const powerOfTwo = (atLeast: number): number => 2 ** Math.ceil(Math.log2(atLeast));

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The remainder with the sign of the divisor. */
export const modulo = (value: number, divisor: number): number =>
  ((value % divisor) + divisor) % divisor;

/** Two 16-bit numbers in one word, as pairs.wgsl reads them. */
export const pair = (x: number, y: number): number => (x & 0xffff) | (y << 16);

/** The two numbers of a pair, with their signs. */
export const lowHalf = (word: number): number => (word << 16) >> 16;
export const highHalf = (word: number): number => word >> 16;
