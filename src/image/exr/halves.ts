import { fromHalf, toHalf } from '../../common/half.ts';

/** The value of each half float, by its bits. */
export const HALF_VALUES = /* @__PURE__ */ new Float32Array(2 ** 16).map((_, bits) =>
  fromHalf(bits),
);

const [INFINITY, SIGN] = [0x7c00, 0x8000];

/** As `toHalf`, but it keeps infinities and the sign of zero, which a file may have had. */
export function halfBitsOf(value: number): number {
  if (value === 0) return 1 / value < 0 ? SIGN : 0;
  if (Math.abs(value) === Infinity) return value < 0 ? SIGN | INFINITY : INFINITY;
  return toHalf(value);
}
