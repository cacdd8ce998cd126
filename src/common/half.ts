// Half floats as bits. Node 20 has no Float16Array.

const MAX_HALF = 65504;

/** The nearest half float, ties to even. Like the kernels, it clamps to ±65504. */
export function toHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const size = Math.min(Math.abs(value), MAX_HALF);
  // The exponent field less one; subnormals share it with the smallest normal numbers.
  const binade = Math.max(0, 31 - Math.clz32(size * 2 ** 14));
  const steps = (size * 2 ** 24) / (1 << binade);
  const rounded = Math.round(steps);
  const mantissa = rounded - steps === 0.5 ? rounded & ~1 : rounded;
  return (value < 0 ? 0x8000 : 0) | ((binade << 10) + mantissa);
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const mantissa = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return mantissa ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return (sign * (exponent ? (1024 + mantissa) * (1 << (exponent - 1)) : mantissa)) / 2 ** 24;
}
