// Which kernel draws a batch. Each holds only what the batch uses, from a short ladder of variants.

import { ALL_FLAGS, LINEAR_FILTER, MAPPED, MIXED } from '../common/wgsl.generated.ts';
import type { Paint } from './paint.ts';
import { BRUSH_COST } from './tuning.ts';

const SAMPLING = MAPPED | LINEAR_FILTER;

/**
 * What patches need of a kernel, as bits that can be joined by OR. The low byte has their brushes'
 * flags, the next their blend, and the third its complement: so blends differ just if the two overlap.
 */
export type Needs = number;
const BLEND_SHIFT = 8;
const READS_TARGET = 1 << 24;
const BRUSH = 1 << 25;

const blendNeeds = (blend: number): Needs => (blend | ((blend ^ 0xff) << 8)) << BLEND_SHIFT;

/** Those of a fill, or of any patches that do not read their target. */
export const MIXED_NEEDS: Needs = blendNeeds(0) | blendNeeds(0xff);

export function needsOf({ source, blend, brush }: Paint): Needs {
  if (!source) return MIXED_NEEDS;
  if (brush) return blendNeeds(blend.id) | READS_TARGET | BRUSH | (brush.flags & ALL_FLAGS);
  return blendNeeds(blend.id) | (blend.readsTarget ? READS_TARGET : 0);
}

export const readsTarget = (needs: Needs): boolean => (needs & READS_TARGET) !== 0;

export const usesBrushes = (needs: Needs): boolean => (needs & BRUSH) !== 0;

/** The time of an entry, in those of a plain one. */
export const costOf = (needs: Needs): number => (needs & BRUSH ? BRUSH_COST : 1);

/** The needs of the general kernel, which can draw these patches and any others of their cost. */
export const generalised = (needs: Needs): Needs => needs | MIXED_NEEDS;

/**
 * The overrides of styles.wgsl and paint_brush.wgsl. Patches of one blend get a kernel for that blend,
 * with or without sampling. Any rarer option, or a second blend, takes the general kernel.
 */
export function overridesFor(needs: Needs): { BLEND: number; FLAGS: number } {
  const blend = (needs >> BLEND_SHIFT) & 0xff;
  const mixed = (blend & (needs >> (BLEND_SHIFT + 8))) !== 0;
  if (mixed || needs & ALL_FLAGS & ~SAMPLING) return { BLEND: MIXED, FLAGS: ALL_FLAGS };
  return { BLEND: blend, FLAGS: needs & SAMPLING ? SAMPLING : 0 };
}
