// How strokes, filters and meshes reach a shared surface. It lies in an entry above this one, and so do meshes.
// Neither of those two imports the other.

import { stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import type { Fields } from '../check/values.ts';
import type { Size } from '../common/rect.ts';
import type { Undoable } from '../history/history.ts';
import type { DabList, DabSink } from './painter.ts';
import type { Painting } from './space.ts';

/** A `Surface`, a `PagedSurface` or a `SharedSurface`. */
export type Paintable = Editable | (Undoable & { readonly surface: Editable });

/** One stroke on one surface, which is drawn from the fields of `dabs` ops. */
export interface LoggedPainter {
  /** The fields for some dabs of this peer. */
  describe(dabs: DabList): Fields<string>;
  /** Refuses any peer's fields, or returns the function that paints them. */
  plan(values: Fields<string>): () => void;
  release(): void;
}

export type MeshCall = 'project' | 'pad';

/** A mesh with one of its layouts, as a log uses it. */
export interface LoggedLayout {
  /** All that peers must have alike. */
  arrays(): (Uint32Array | Float32Array)[];
  /** Refuses an op, or returns the function that records it. There is none if it paints nothing. */
  plan(call: MeshCall, surface: Editable, values: Fields<string>): (() => void) | undefined;
  /** The fields of a `stroke` op with these options. */
  describeStroke(options: Fields<string>, surface: Size): Fields<string>;
  painterOf(...painting: Painting): LoggedPainter;
}

/** By `UvMesh`, and by `UvLayout`. */
export const loggedLayouts = new WeakMap<object, LoggedLayout>();

/** Writes strokes, filters and calls on meshes to a log, and draws them from there. */
export interface PaintLog {
  readonly surface: Editable;
  /** For a layer's surface, which stands for itself: whether the log is the one that is painting on it. */
  isDrawing?(): boolean;
  /** The arguments are those of a `Painter`. */
  stroke(options: Fields<string>, base: Size, layout?: LoggedLayout): DabSink;
  /** Refuses a call, or returns the function that draws and logs it. */
  planOnMesh(call: MeshCall, layout: LoggedLayout, values: Fields<string>): () => void;
  filter(name: string, options: Fields<string>): void;
}

/** By `SharedSurface`, and by the surfaces of a shared stack. */
export const paintLogs = new WeakMap<object, PaintLog>();

/** The live surface behind an argument, and its log if it is shared. */
export function checkPaintable(value: unknown): [Editable, PaintLog | undefined] {
  const found = paintLogs.get(value as object);
  const log = found?.isDrawing?.() ? undefined : found;
  if (log) stateOf(log.surface);
  else stateOf(value).checkWritable();
  return [log?.surface ?? (value as Editable), log];
}
