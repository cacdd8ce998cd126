// What an editing call becomes once its arguments are checked. stages.ts runs it.

import type { Rect } from '../common/rect.ts';
import { NORMAL_MAP } from '../common/wgsl.generated.ts';
import { type Patch, paintOf } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { StripColumns } from '../plan/strips.ts';
import type { Style } from '../plan/style.ts';
import type { SourceTexels } from './source-texels.ts';
import type { Capture, SurfaceState } from './surface-state.ts';

/** A rectangle that an edit takes texels from. A surface is read as it was before the edit. */
export interface Read {
  readonly from: SourceTexels | SurfaceState;
  readonly rect: Rect;
}

interface Access {
  readonly target: SurfaceState;
  readonly reads: readonly Read[];
  /** No texel outside it is written. */
  readonly clip?: Rect;
  /** Whether the last read is a mask, which lies at the target's origin and covers `clip`. */
  readonly masked?: boolean;
  /** The journal that makes this edit to take a step back, and so does not capture it. */
  readonly undoing?: Capture | undefined;
}

/** Its first read, placed at each x, y pair. */
export interface PatchesEdit extends Access {
  readonly kind: 'patches';
  readonly style: Style;
  readonly xy: ArrayLike<number>;
  /** If the patches differ only in position: the corner of each. */
  readonly corners: Int32Array | undefined;
}

/** Rectangles whose paint is known: fills, plain patches, and copies that are put back. */
export interface RectsEdit extends Access {
  readonly kind: 'rects';
  readonly patches: readonly Patch[];
}

/** `columns.source` indexes its reads. */
export interface StripsEdit extends Access {
  readonly kind: 'strips';
  readonly columns: StripColumns;
}

/** Work that schedules its own ops: a stroke, a filter or the caller's kernel. */
export interface KernelEdit extends Access {
  readonly kind: 'kernel';
  /** They hold all that it writes. */
  readonly boxes: readonly Rect[];
  draw(schedule: Schedule, sources: readonly SourceTexels[]): void;
}

export type Edit = PatchesEdit | RectsEdit | StripsEdit | KernelEdit;

const NO_READS: readonly Read[] = [];

export function rectsEdit(
  target: SurfaceState,
  patches: readonly Patch[],
  undoing?: Capture,
): RectsEdit {
  return { kind: 'rects', target, reads: NO_READS, patches, undoing };
}

/** The style's tint is the colour. */
export function fillEdit(target: SurfaceState, style: Style, rect: Rect): RectsEdit {
  const paint = paintOf(undefined, style, target.format, undefined, 0);
  // Zeros need no page made for them. From `normal-map` on, a blend may make more of them.
  const zeros = !paint.brush?.colour.some(Boolean) && style.blend.id < NORMAL_MAP;
  const boxes = zeros ? target.levels[0].partsOf(rect).map((part) => part.rect) : [rect];
  return rectsEdit(
    target,
    boxes.map((box) => ({ box, paint })),
  );
}
