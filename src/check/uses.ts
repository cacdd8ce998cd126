// The argument of `prepare`.

import { FORMATS } from '../common/formats.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import type { PlannedUse } from '../plan/style.ts';
import { checkStyle, PLACED_KEYS } from './style.ts';
import { fields, flag, keys, oneOf, refuse } from './values.ts';

const USE = keys('format', 'strips', ...PLACED_KEYS);

export function checkUses(value: unknown): PlannedUse[] {
  if (!Array.isArray(value)) return refuse('uses', value, "an array such as [{ blend: 'over' }]");
  return Array.from(value, (item, index) => {
    const use = fields(`uses[${index}]`, item ?? null, USE);
    const format = oneOf('format', use.format ?? 'rgba8unorm', FORMATS);
    // Sizes choose no kernel, so these are the ones that pass every limit.
    const source = { width: 1, height: 1, format };
    const surface = { width: MAX_PAGED_SIDE, height: MAX_PAGED_SIDE, format };
    return { format, style: checkStyle(use, source, surface), strips: flag('strips', use.strips) };
  });
}
