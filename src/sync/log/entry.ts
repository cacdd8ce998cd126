import type { Item } from 'yjs';
import type { LoggedCall } from '../format.ts';
import type { StoredSource } from './source-store.ts';

/** One commit, of this peer or another. */
export interface Entry {
  readonly sources: StoredSource[];
  readonly ops: LoggedCall[];
  /** The version of the format that it was read from. */
  readonly version?: number | undefined;
  /** Where the document holds it, or last held it. */
  item?: Item | undefined;
  /** Why no peer can draw it. */
  fault?: string | undefined;
}

export const sourcesOf = (entries: readonly Entry[]): StoredSource[] => [
  ...new Set(entries.flatMap((entry) => entry.sources)),
];
