// Which kernel draws a batch. Each holds only what the batch uses, from a short ladder of variants.

import {
  ALL_FLAGS,
  ANTIALIAS,
  LINEAR_FILTER,
  MAPPED,
  MASKED,
  MIXED,
  SHRINKS,
  SUPERSAMPLE,
} from '../common/wgsl.generated.ts';
import { isPlainFill, type Paint } from './paint.ts';
import { BRUSH_COST } from './tuning.ts';

const SAMPLING = MAPPED | LINEAR_FILTER;
/** The flags that a kernel for one blend may be compiled with. Each rung holds those before it. */
const LADDER = [0, SAMPLING, SAMPLING | SHRINKS, SAMPLING | SHRINKS | ANTIALIAS | SUPERSAMPLE];

/**
 * What patches need of a kernel, as bits that can be joined by OR. The low bits have their brushes'
 * flags, then five bits have their blend, and five more its complement: so blends differ just if the two overlap.
 */
export type Needs = number;
const BLEND_SHIFT = 19;
const READS_TARGET = 1 << 29;
const BRUSH = 1 << 30;

const blendNeeds = (blend: number): Needs => (blend | ((blend ^ MIXED) << 5)) << BLEND_SHIFT;

/** Those of a fill, or of any patches that do not read their target. */
export const MIXED_NEEDS: Needs = blendNeeds(0) | blendNeeds(MIXED);

export function needsOf(paint: Paint): Needs {
  const { blend, brush } = paint;
  if (isPlainFill(paint)) return MIXED_NEEDS;
  if (brush) return blendNeeds(blend.id) | READS_TARGET | BRUSH | brush.flags;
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
 * with as much sampling as they use, and a mask if they have one. Any rarer option, or a second blend, takes the general kernel.
 */
export function overridesFor(needs: Needs): [blend: number, flags: number] {
  const blend = (needs >> BLEND_SHIFT) & MIXED;
  const mixed = (blend & (needs >> (BLEND_SHIFT + 5))) !== 0;
  const flags = LADDER.find((rung) => (needs & ALL_FLAGS & ~rung & ~MASKED) === 0);
  return mixed || flags === undefined ? [MIXED, ALL_FLAGS] : [blend, flags | (needs & MASKED)];
}
