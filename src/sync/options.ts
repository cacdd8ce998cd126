import type { Doc } from 'yjs';
import type { Optional } from '../api/options.ts';
import { callback, fields, integer, keys, refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Read } from '../edit/edit.ts';
import type { Recorder } from '../edit/recorder.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { HistoryOptions } from '../history/history.ts';

/** The budgets bound the undo steps that a replay keeps, as they do a history's. */
export type ShareOptions = HistoryOptions &
  Optional<{
    /** Tells this log from others in the same document. */
    name: string;
    /** Hears of each skipped entry, of a drift, and of the error that stops sharing. `console.warn` by default. */
    onError: (error: PatchError) => void;
  }>;

export type SurfaceShareOptions = ShareOptions &
  Optional<{
    /** Each `UvMesh` and `UvLayout` that any peer paints through. */
    meshes: readonly ({ readonly triangleCount: number } | { readonly count: number })[];
    /** How many of the log's last entries a checkpoint leaves, to be undone. 256 by default; `Infinity` makes none. */
    undoDepth: number;
    /** Resolves once the server and this peer have all that the other had. This peer awaits it before each checkpoint. */
    confirm: () => Promise<unknown>;
  }>;

export type StackShareOptions = Omit<SurfaceShareOptions, 'hostBudget'>;

export interface Sharing {
  readonly doc: Doc;
  /** The log's kind and its name, as the keys of its parts in the document have them. */
  readonly name: string;
  readonly onError: (error: PatchError) => void;
  readonly budgets: HistoryOptions;
  readonly meshes: unknown;
  readonly undoDepth: number;
  readonly confirm: (() => Promise<unknown>) | undefined;
}

const COMMON_KEYS = ['name', 'onError', 'budget'];
const PAINT_KEYS = ['meshes', 'undoDepth', 'confirm'];
const OPTIONS = {
  node: keys(...COMMON_KEYS, 'hostBudget'),
  surface: keys(...COMMON_KEYS, 'hostBudget', ...PAINT_KEYS),
  stack: keys(...COMMON_KEYS, ...PAINT_KEYS),
};

export function checkSharing(kind: keyof typeof OPTIONS, doc: Doc, options: unknown): Sharing {
  if (typeof doc?.getArray !== 'function') refuse('doc', doc, 'a Y.Doc');
  const given = fields('options', options, OPTIONS[kind]) as SurfaceShareOptions;
  const { name = 'main', onError = console.warn, undoDepth = 256, ...rest } = given;
  const { meshes, confirm, ...budgets } = rest;
  return {
    doc,
    name: `${kind}/${text('name', name)}`,
    onError: callback('onError', onError),
    budgets,
    meshes,
    undoDepth: undoDepth === Infinity ? undoDepth : integer('undoDepth', undoDepth, 1),
    confirm: confirm === undefined ? confirm : callback('confirm', confirm),
  };
}

export function refuseFloatSurface({ format, label }: SurfaceState): void {
  if (!format.float) return;
  const message = `The surface "${label}" is ${format.name}, and floats differ between GPUs. Share an 8-bit surface.`;
  throw new PatchError('format-mismatch', message);
}

export function refuseFloats(name: string, { format }: Read['from']): void {
  if (!format.float) return;
  const reason = 'Floats differ between GPUs, so peers get none.';
  refuse(`The ${name}'s format`, format.name, 'an 8-bit one', reason, 'format-mismatch');
}

export function refuseDefined({ blends }: Recorder, blend: unknown): void {
  if (typeof blend === 'string' && blends[blend]?.definition)
    refuse('blend', blend, 'a built-in blend', 'Peers do not have the one from defineBlend.');
}
