// The autosave format. docs/editor.md describes it, and a test opens a sample of each version.

import { batch, signal } from '@preact/signals';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { HostImage } from '../common/host-image.ts';
import type { Basis, Snapshot, Tile } from '../document/snapshot.ts';
import type { Address } from '../share/link.ts';

const NAME = 'texpatch-editor';
/** The format's version. A browser refuses to open a database whose version is newer. */
const VERSION = 2;

/** The small part of a save, which every write replaces. */
export interface Head {
  readonly id: string;
  readonly name: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  readonly unexported: boolean;
  readonly layers?: Snapshot['layers'];
  /** Where it is shared, if it is. */
  readonly room?: Address | undefined;
}

/** Version 1 has no surface. */
export type TileKey = [id: string, x: number, y: number, ...surface: string[]];

interface Schema extends DBSchema {
  heads: { key: string; value: Head };
  bases: { key: string; value: Basis };
  tiles: { key: TileKey; value: Tile };
  stamps: { key: number; value: { readonly name: string; readonly picture: HostImage } };
}

/** Goes up when the browser has deleted the database under the open page, as clearing site data does. */
export const wipes = signal(0);
/** True while it is doing so. */
export const wiping = signal(false);

/** The browser closes a database before it deletes it, and meanwhile aborts any that is opened. */
const WIPE_MS = 1000;

let opening: Promise<IDBPDatabase<Schema>> | undefined;

function forget(): void {
  opening = undefined;
  wiping.value = true;
  const done = (): void => {
    wiping.value = false;
    wipes.value++;
  };
  setTimeout(() => batch(done), WIPE_MS);
}

export function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>(NAME, VERSION, {
    // Version 2 only adds fields, so the records of version 1 stay as they are.
    upgrade(created, oldVersion) {
      if (oldVersion > 0) return;
      created.createObjectStore('heads', { keyPath: 'id' });
      created.createObjectStore('bases');
      created.createObjectStore('tiles');
      created.createObjectStore('stamps', { autoIncrement: true });
    },
    // Another tab waits to upgrade or to delete it.
    async blocking() {
      (await opening)?.close();
      forget();
    },
    terminated: forget,
  }).catch((error) => {
    opening = undefined;
    throw error;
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
