import type { Doc } from 'yjs';
import type { Optional } from '../api/options.ts';
import { callback, fields, keys, refuse, text } from '../check/values.ts';
import type { PatchError } from '../common/errors.ts';
import type { HistoryOptions } from '../history/history.ts';

/** The budgets bound the checkpoints, as they do a history's steps. */
export type ShareOptions = HistoryOptions &
  Optional<{
    /** Tells this log from others in the same document. */
    name: string;
    /** Hears of each skipped entry, and of the error that stops sharing. `console.warn` by default. */
    onError: (error: PatchError) => void;
  }>;

export interface Sharing {
  readonly doc: Doc;
  /** The name of the log's array in the document. */
  readonly key: string;
  readonly onError: (error: PatchError) => void;
  readonly budgets: HistoryOptions;
}

const OPTIONS = keys('name', 'onError', 'budget', 'hostBudget');

export function checkSharing(kind: 'surface' | 'node', doc: Doc, options: unknown): Sharing {
  if (typeof doc?.getArray !== 'function') refuse('doc', doc, 'a Y.Doc');
  const given = fields('options', options, OPTIONS) as ShareOptions;
  const { name = 'main', onError = console.warn, ...budgets } = given;
  const key = `texpatch/${kind}/${text('name', name)}`;
  return { doc, key, onError: callback('onError', onError), budgets };
}
