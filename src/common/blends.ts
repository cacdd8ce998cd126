import * as ID from './wgsl.generated.ts';

export interface BlendMode {
  /** Its number in the kernels. */
  readonly id: number;
  /** Whether it is one of the four of blends.wgsl, which need no brush. */
  readonly exact: boolean;
  /** Whether its result takes anything from the texel below. */
  readonly readsTarget: boolean;
  /** The default of the `threshold` option, for a blend that tests alpha. */
  readonly threshold?: number | undefined;
  readonly definition?: Definition;
}

/** The WGSL of `defineBlend`. */
export interface Definition {
  /** It differs from that of every other definition. */
  readonly name: string;
  readonly code: string;
  /** Whether it compiles, once that is known. */
  valid?: boolean;
}

const mode = (id: number, exact = false, readsTarget = true, threshold?: number): BlendMode => ({
  id,
  exact,
  readsTarget,
  threshold,
});

export const BLENDS = {
  replace: mode(ID.REPLACE, true, false),
  threshold: mode(ID.THRESHOLD, true, true, 255),
  cutout: mode(ID.CUTOUT, true, false, 128),
  over: mode(ID.OVER, true),
  erase: mode(ID.ERASE),
  add: mode(ID.ADD),
  multiply: mode(ID.MULTIPLY),
  screen: mode(ID.SCREEN),
  overlay: mode(ID.OVERLAY),
  darken: mode(ID.DARKEN),
  lighten: mode(ID.LIGHTEN),
  'color-dodge': mode(ID.COLOR_DODGE),
  'color-burn': mode(ID.COLOR_BURN),
  'hard-light': mode(ID.HARD_LIGHT),
  'soft-light': mode(ID.SOFT_LIGHT),
  difference: mode(ID.DIFFERENCE),
  exclusion: mode(ID.EXCLUSION),
  subtract: mode(ID.SUBTRACT),
  'linear-dodge': mode(ID.LINEAR_DODGE),
  hue: mode(ID.HUE),
  saturation: mode(ID.SATURATION),
  color: mode(ID.COLOR),
  luminosity: mode(ID.LUMINOSITY),
  'normal-map': mode(ID.NORMAL_MAP),
  atop: mode(ID.ATOP),
} as const;

export type Blend = keyof typeof BLENDS;

/** By name: the built-in blends, and a patcher's own. */
export type BlendTable = Record<string, BlendMode>;
