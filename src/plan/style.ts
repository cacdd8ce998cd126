import { BLENDS, type BlendMode } from '../common/blends.ts';
import type { FormatInfo } from '../common/formats.ts';
import { type Rect, type Size, whole } from '../common/rect.ts';
import type { Column } from './columns.ts';

export const ALL_CHANNELS = 0b1111;

/** The checked options of `apply`, `applyMany` or `preview`. */
export interface Style {
  readonly from: Rect;
  /** The part of `from` that lies on the source. */
  readonly cut: Rect;
  readonly blend: BlendMode;
  /** 0 unless the blend has one. */
  readonly threshold: number;
  readonly opacity: Column;
  readonly scaleX: Column;
  readonly scaleY: Column;
  readonly rotation: Column;
  readonly tint: readonly number[] | undefined;
  /** A bit for each channel to write, red first. */
  readonly channels: number;
  readonly linearFilter: boolean;
  readonly linearLight: boolean;
  readonly wrap: boolean;
}

/** A checked item of `prepare`. */
export interface PlannedUse {
  readonly format: FormatInfo;
  readonly style: Style;
  readonly strips: boolean;
}

/** The style that copies all of a source of this size. */
export const copyStyle = (size: Size): Style => ({
  from: whole(size),
  cut: whole(size),
  blend: BLENDS.replace,
  threshold: 0,
  opacity: 1,
  scaleX: 1,
  scaleY: 1,
  rotation: 0,
  tint: undefined,
  channels: ALL_CHANNELS,
  linearFilter: false,
  linearLight: false,
  wrap: false,
});
