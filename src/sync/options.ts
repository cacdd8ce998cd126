import type { Doc } from 'yjs';
import type { Optional } from '../api/options.ts';
import { callback, fields, keys, refuse, text } from '../check/values.ts';
import type { PatchError } from '../common/errors.ts';
import type { Read } from '../edit/edit.ts';
import type { Recorder } from '../edit/recorder.ts';
import type { HistoryOptions } from '../history/history.ts';

/** The budgets bound the checkpoints, as they do a history's steps. */
export type ShareOptions = HistoryOptions &
  Optional<{
    /** Tells this log from others in the same document. */
    name: string;
    /** Hears of each skipped entry, and of the error that stops sharing. `console.warn` by default. */
    onError: (error: PatchError) => void;
  }>;

export type SurfaceShareOptions = ShareOptions &
  Optional<{
    /** Each `UvMesh` and `UvLayout` that any peer paints the surface through. */
    meshes: readonly ({ readonly triangleCount: number } | { readonly count: number })[];
  }>;

export interface Sharing {
  readonly doc: Doc;
  /** The name of the log's array in the document. */
  readonly key: string;
  readonly onError: (error: PatchError) => void;
  readonly budgets: HistoryOptions;
  readonly meshes: unknown;
}

const NODE_KEYS = keys<string>('name', 'onError', 'budget', 'hostBudget');
const OPTIONS = { node: NODE_KEYS, surface: keys<string>(...NODE_KEYS, 'meshes') };

export function checkSharing(kind: 'surface' | 'node', doc: Doc, options: unknown): Sharing {
  if (typeof doc?.getArray !== 'function') refuse('doc', doc, 'a Y.Doc');
  const given = fields('options', options, OPTIONS[kind]) as SurfaceShareOptions;
  const { name = 'main', onError = console.warn, meshes, ...budgets } = given;
  const key = `texpatch/${kind}/${text('name', name)}`;
  return { doc, key, onError: callback('onError', onError), budgets, meshes };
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
