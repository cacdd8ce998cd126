// How a stack's changes reach a shared log, which lies in an entry above this one.

import type { ApplyManyOptions, ApplyOptions, Colour, FillOptions } from '../api/options.ts';
import type { Patchable } from '../api/patcher.ts';
import type { Saved } from '../api/saved.ts';
import type { Rect } from '../common/rect.ts';
import type { Settable } from './check.ts';
import type { TiledState } from './tiled.ts';
import type { Kind, LayerNode } from './tree.ts';

/** A call that changes a stack's structure, and the layers that it names. */
export type Change =
  | { readonly call: 'add'; readonly kind: Kind }
  | { readonly call: 'move' | 'remove' | 'duplicate' | 'mask'; readonly node: LayerNode }
  | { readonly call: 'set'; readonly node: LayerNode; readonly key: Settable }
  | { readonly call: 'merge'; readonly nodes: readonly LayerNode[] };

/** The calls that write to a layer's surface. */
export interface SurfaceLog {
  apply(source: Patchable, options?: ApplyOptions): void;
  applyMany(source: Patchable, xy: Int32Array | Float32Array, options?: ApplyManyOptions): void;
  fill(colour: Colour, rect?: Rect, options?: FillOptions): void;
  restore(saved: Saved): void;
  clear(run: () => void): void;
}

export interface StackSharing {
  /** True while it runs a call itself. That call is then not logged again. */
  readonly unlocked: boolean;
  /** Runs a change, and logs it. */
  change(change: Change, run: () => void): void;
  /** None for a layer that can never come back. */
  logOf(surface: TiledState): SurfaceLog | undefined;
  /** A new layer or mask. One that a replay makes again is the same object as before. */
  node(kind: Kind, make: () => LayerNode): LayerNode;
  mask(node: LayerNode, blank: number, make: () => TiledState): TiledState;
  close(): void;
}
