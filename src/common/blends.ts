import { blends, modes } from './wgsl.generated.ts';

const exact = blends.constants;
const wide = modes.constants;

/** Each blend's number in the kernels. */
export const BLENDS = {
  replace: exact.REPLACE,
  threshold: exact.THRESHOLD,
  cutout: exact.CUTOUT,
  over: exact.OVER,
  erase: wide.ERASE,
  add: wide.ADD,
  multiply: wide.MULTIPLY,
  screen: wide.SCREEN,
  overlay: wide.OVERLAY,
  darken: wide.DARKEN,
  lighten: wide.LIGHTEN,
  'color-dodge': wide.COLOR_DODGE,
  'color-burn': wide.COLOR_BURN,
  'hard-light': wide.HARD_LIGHT,
  'soft-light': wide.SOFT_LIGHT,
  difference: wide.DIFFERENCE,
  exclusion: wide.EXCLUSION,
} as const;

export type Blend = keyof typeof BLENDS;
