import type { BrushJob, DecalJob, Model, PatchJob } from '../inputs/jobs.ts';
import type { Contender } from '../measure/trial.ts';
import type { AdapterInfo } from '../report/results.ts';

/** The surface that the targets are set on, and the one of those that name a larger. */
export const FULL_SIDE = 8192;
export const HUGE_SIDE = 16384;
export const SIDES = [256, 512, 1024, 2048, 4096, FULL_SIDE];

/** A library that needs a browser, as a contender for each kind of job that it can do. */
export interface Peer {
  readonly patches?: Contender<PatchJob>;
  readonly brush?: Contender<BrushJob>;
  readonly decals?: Contender<DecalJob>;
}

/** How large the loads are, and who takes part besides the contenders that run everywhere. */
export interface Scale {
  /**
   * The side that is used in place of 8192. Counts shrink with its area, so patches lie as deep as
   * at full size.
   */
  readonly side: number;
  /** The side that is used in place of 16384. */
  readonly huge: number;
  /** Whether the growth curves are run. */
  readonly curves: boolean;
  readonly peers: readonly Peer[];
  /** The user's own model, for `mesh/decals`. */
  readonly model?: Model | undefined;
}

export function sizesFor(
  { software, maxSide }: AdapterInfo,
  quick: boolean,
  chosen?: number,
): Pick<Scale, 'side' | 'huge'> {
  const usual = software ? (quick ? 256 : 1024) : FULL_SIDE;
  const side = Math.min(chosen ?? usual, maxSide);
  // Work on a huge surface touches little of it, so even a software adapter can have its largest.
  const huge = chosen === undefined && !(software && quick) ? HUGE_SIDE : 2 * side;
  return { side, huge: Math.min(huge, maxSide) };
}

export const shrink = (count: number, { side }: Scale): number =>
  Math.ceil(count * (side / FULL_SIDE) ** 2);
