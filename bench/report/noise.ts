import type { Summary } from './results.ts';

export const SMALLEST_LEAD = 1.05;

/** A lead is more than noise if it passes 5% and the middle halves of the samples do not overlap. */
export const isFaster = (time: Summary, than: Summary): boolean =>
  than.median > SMALLEST_LEAD * time.median && time.high < than.low;
