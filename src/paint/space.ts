// What a stroke's points mean: texels of a flat surface, or places on a mesh.

import type { Editable } from '../api/patcher.ts';
import type { Fields } from '../check/values.ts';
import type { Size } from '../common/rect.ts';
import type { DabList, DabSink } from './painter.ts';
import type { Dab, Point, Scale } from './path.ts';
import type { LoggedLayout } from './sharing.ts';

/** The arguments of a `Painter`. */
export type Painting = [surface: Editable, options: Fields<string>, base: Size, stroke: object];

export interface Space extends Scale {
  checkPoint(value: unknown): Point;
  /** The numbers that painters, and a shared log, take for dabs. */
  pack(dabs: readonly Dab[]): DabList;
  painterOf(...painting: Painting): DabSink;
  /** On a mesh: what a shared surface paints through, for its option `layout`. */
  loggedLayout?(option: unknown): LoggedLayout;
}

/** By `UvMesh`, whose entry lies above this one: the space of a stroke with these options, first surface and layout. */
export const meshSpaces = new WeakMap<
  object,
  (options: Fields<string>, first: Size, layout: unknown) => Space
>();
