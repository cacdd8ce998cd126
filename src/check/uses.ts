// The argument of `prepare`.

import type { BlendTable } from '../common/blends.ts';
import { FORMATS } from '../common/formats.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import type { PlannedUse } from '../plan/style.ts';
import { checkStyle, PLACED_KEYS } from './style.ts';
import { checkAlpha } from './surface.ts';
import { callback, fields, flag, keys, oneOf, refuse } from './values.ts';

const USE = keys('format', 'alpha', 'strips', 'kernels', ...PLACED_KEYS);

export function checkUses(value: unknown, blends: BlendTable): PlannedUse[] {
  if (!Array.isArray(value)) return refuse('uses', value, "an array such as [{ blend: 'over' }]");
  return Array.from(value, (item, index) => {
    const use = fields(`uses[${index}]`, item ?? null, USE);
    const format = checkAlpha(use.alpha, oneOf('format', use.format ?? 'rgba8unorm', FORMATS));
    // Sizes choose no kernel, so these are the ones that pass every limit.
    const source = { width: 1, height: 1, format: use.as ? FORMATS.r8unorm : format };
    const surface = { width: MAX_PAGED_SIDE, height: MAX_PAGED_SIDE, format, blends };
    return {
      format,
      style: checkStyle(use, source, surface),
      strips: flag('strips', use.strips),
      kernels: callback('kernels', use.kernels) as PlannedUse['kernels'],
    };
  });
}
