// How strokes and filters reach a shared surface, which lies in an entry above this one.

import { stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import type { Fields } from '../check/values.ts';
import type { Size } from '../common/rect.ts';
import type { Undoable } from '../history/history.ts';
import type { DabSink } from './painter.ts';

/** A `Surface`, a `PagedSurface` or a `SharedSurface`. */
export type Paintable = Editable | (Undoable & { readonly surface: Editable });

/** Writes strokes and filters to a log, and draws them from there. */
export interface PaintLog {
  readonly surface: Editable;
  /** The arguments are those of a `Painter`. */
  stroke(options: Fields<string>, base: Size): DabSink;
  filter(name: string, options: Fields<string>): void;
}

/** By `SharedSurface`. */
export const paintLogs = new WeakMap<object, PaintLog>();

/** The live surface behind an argument, and its log if it is shared. */
export function checkPaintable(value: unknown): [Editable, PaintLog | undefined] {
  const log = paintLogs.get(value as object);
  if (log) stateOf(log.surface);
  else stateOf(value).checkWritable();
  return [log?.surface ?? (value as Editable), log];
}
