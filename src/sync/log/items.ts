// What a log needs of Yjs beyond its shared types: the items behind an array. An item has an id, and is the
// same object for as long as it lives, so a change can be found without comparing whole arrays.

import type { Doc, Item, Array as YArray } from 'yjs';
import { kindOf } from '../../check/values.ts';
import type { PatchError } from '../../common/errors.ts';

export const isBytes = (value: unknown): value is Uint8Array<ArrayBuffer> =>
  kindOf(value) === 'Uint8Array';

/** Bytes and nested types always have an item to themselves. */
export const contentOf = (item: Item): unknown => item.content.getContent()[0];

export function liveItems({ _start }: YArray<unknown>): Item[] {
  const items: Item[] = [];
  for (let item = _start; item; item = item.right) if (!item.deleted) items.push(item);
  return items;
}

/** Whether the document has part of an update whose rest is still on its way. */
export const isCatchingUp = ({ store }: Doc): boolean =>
  Boolean(store.pendingStructs ?? store.pendingDs);

/** The clock that the next item of this document's own will have. */
export function nextClock({ store, clientID }: Doc): number {
  const last = store.clients.get(clientID)?.at(-1);
  return last ? last.id.clock + last.length : 0;
}

/** A peer's writes to a document. It is the origin of their transactions. */
export class DocWriter {
  readonly doc: Doc;
  readonly #report: (error: PatchError) => void;

  constructor(doc: Doc, report: (error: PatchError) => void) {
    this.doc = doc;
    this.#report = report;
  }

  /** Yjs runs the document's listeners after the change, and throws what they throw. The change stands. */
  transact(change: () => void): void {
    try {
      this.doc.transact(change, this);
    } catch (error) {
      this.#report(error as PatchError);
    }
  }

  /** Appends bytes or a nested type, as an update of its own unless a transaction is open. */
  push(array: YArray<unknown>, value: unknown): Item {
    const { doc } = this;
    let item: unknown;
    this.transact(() => {
      array.push([value]);
      item = doc.store.clients.get(doc.clientID)?.at(-1);
    });
    return item as Item;
  }

  /** Deletes items of any arrays, in one transaction. */
  delete(items: Iterable<Item>): void {
    const unwanted = new Set([...items].filter(({ deleted }) => !deleted));
    const arrays = new Set([...unwanted].map(({ parent }) => parent as YArray<unknown>));
    this.transact(() => {
      for (const array of arrays) {
        const spans: [index: number, length: number][] = [];
        let index = 0;
        for (const item of liveItems(array)) {
          const last = spans.at(-1);
          if (!unwanted.has(item)) index += item.length;
          else if (last?.[0] === index) last[1] += item.length;
          else spans.push([index, item.length]);
        }
        for (const span of spans) array.delete(...span);
      }
    });
  }
}
