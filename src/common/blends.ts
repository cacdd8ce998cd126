import * as ID from './wgsl.generated.ts';

export interface BlendMode {
  /** Its number in the kernels. */
  readonly id: number;
  /** Whether it is one of the four of blends.wgsl, which need no brush. */
  readonly exact: boolean;
  /** Whether its result takes anything from the texel below. */
  readonly readsTarget: boolean;
  /** The default of the `threshold` option, for a blend that tests alpha. */
  readonly threshold: number | undefined;
}

const exact = (id: number, readsTarget: boolean, threshold?: number): BlendMode => ({
  id,
  exact: true,
  readsTarget,
  threshold,
});
const wide = (id: number): BlendMode => ({
  id,
  exact: false,
  readsTarget: true,
  threshold: undefined,
});

export const BLENDS = {
  replace: exact(ID.REPLACE, false),
  threshold: exact(ID.THRESHOLD, true, 255),
  cutout: exact(ID.CUTOUT, false, 128),
  over: exact(ID.OVER, true),
  erase: wide(ID.ERASE),
  add: wide(ID.ADD),
  multiply: wide(ID.MULTIPLY),
  screen: wide(ID.SCREEN),
  overlay: wide(ID.OVERLAY),
  darken: wide(ID.DARKEN),
  lighten: wide(ID.LIGHTEN),
  'color-dodge': wide(ID.COLOR_DODGE),
  'color-burn': wide(ID.COLOR_BURN),
  'hard-light': wide(ID.HARD_LIGHT),
  'soft-light': wide(ID.SOFT_LIGHT),
  difference: wide(ID.DIFFERENCE),
  exclusion: wide(ID.EXCLUSION),
} as const;

export type Blend = keyof typeof BLENDS;
