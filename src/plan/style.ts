import { BLENDS, type BlendMode } from '../common/blends.ts';
import type { FormatInfo } from '../common/formats.ts';
import { type Rect, type Size, whole } from '../common/rect.ts';
import type { Column } from './columns.ts';
import type { Tuning } from './tuning.ts';

/** The rectangle that a patch takes, and the part of it that lies on the source. */
export interface Crop {
  readonly from: Rect;
  readonly cut: Rect;
}

/** The checked options of `apply`, `applyMany` or `preview`. */
export interface Style {
  /** One for all the call's patches, or one for each. So too `tints`. */
  readonly crops: readonly Crop[];
  /** Holds the cuts of all the crops. */
  readonly cut: Rect;
  readonly blend: BlendMode;
  /** 0 unless the blend has one. */
  readonly threshold: number;
  readonly opacity: Column;
  readonly scaleX: Column;
  readonly scaleY: Column;
  readonly rotation: Column;
  readonly tints: readonly (readonly number[])[] | undefined;
  /** Those flags of styles.wgsl that do not depend on where a patch lands. */
  readonly flags: number;
  readonly linearFilter: boolean;
  readonly wrap: boolean;
  /** Whether a position is that of the patch's centre. */
  readonly centred: boolean;
  readonly antialias: boolean;
  /** For a source of normals: 1 if green points down, and -1 if up. Otherwise 0. */
  readonly greenDown: number;
}

/** A checked item of `prepare`. */
export interface PlannedUse {
  readonly format: FormatInfo;
  readonly style: Style;
  readonly strips: boolean;
  /** Gives the variants that another entry needs for this use. */
  readonly kernels: ((use: PlannedUse, tuning: Tuning) => unknown[]) | undefined;
}

/** The style that copies all of a source of this size. */
export const copyStyle = (size: Size): Style => ({
  crops: [{ from: whole(size), cut: whole(size) }],
  cut: whole(size),
  blend: BLENDS.replace,
  threshold: 0,
  opacity: 1,
  scaleX: 1,
  scaleY: 1,
  rotation: 0,
  tints: undefined,
  flags: 0,
  linearFilter: false,
  wrap: false,
  centred: false,
  antialias: false,
  greenDown: 0,
});
