import type { Summary } from './results.ts';

export const whole = (value: number): string => value.toLocaleString('en');

/** Three digits, which is more than most timings repeat to. */
export const rounded = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** The median, and half the distance between the quartiles as a share of it. */
export function withSpread({ median, low, high }: Summary): string {
  const spread = median > 0 ? Math.round((50 * (high - low)) / median) : 0;
  return `${rounded(median)} ±${spread}%`;
}
