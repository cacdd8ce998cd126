// The autosave format. docs/editor.md describes it, and a test opens a sample of each version.

import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { HostImage } from '../common/host-image.ts';
import type { Basis, Tile } from '../document/snapshot.ts';

const NAME = 'texpatch-editor';
/** The format's version. A browser refuses to open a database whose version is newer. */
const VERSION = 1;

/** The small part of a save, which every write replaces. */
export interface Head {
  readonly id: string;
  readonly name: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  readonly unexported: boolean;
}

interface Schema extends DBSchema {
  heads: { key: string; value: Head };
  bases: { key: string; value: Basis };
  tiles: { key: [id: string, x: number, y: number]; value: Tile };
  stamps: { key: number; value: { readonly name: string; readonly picture: HostImage } };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;

export function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>(NAME, VERSION, {
    upgrade(created) {
      created.createObjectStore('heads', { keyPath: 'id' });
      created.createObjectStore('bases');
      created.createObjectStore('tiles');
      created.createObjectStore('stamps', { autoIncrement: true });
    },
    // A newer editor, in another tab, waits to upgrade it.
    blocking: async () => (await opening)?.close(),
  });
  return opening;
}

const CAUSES: Readonly<Record<string, string>> = {
  QuotaExceededError: "The browser's storage is full. Free some disk space.",
  VersionError: 'The saves in this browser are from a newer editor, and are left as they are.',
};

/** Why storage failed, in the user's terms. */
export const causeOf = (error: unknown): string =>
  CAUSES[(error as Error).name] ?? `The browser's storage failed: ${(error as Error).message}`;
