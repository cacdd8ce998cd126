// The checkpoints of a log as the document holds them: blocks, and after each peer's blocks a head that makes them count.
// There is one head, except after peers have made checkpoints apart. Then the base is the merge of them all.

import { sha256 } from '@noble/hashes/sha2.js';
import type { Item, Array as YArray } from 'yjs';
import type { Size } from '../../common/rect.ts';
import { ByteReader, ByteWriter } from '../bytes.ts';
import { newerFormat, toHex, VERSION } from '../format.ts';
import type { Entry } from '../log/entry.ts';
import { contentOf, type DocWriter, isBytes, liveItems } from '../log/items.ts';

/** An item's first byte. */
const Kind = { HEAD: 0, BLOCK: 1 } as const;

/** A Yjs clock for each of some Yjs client ids. */
export type Clocks = Readonly<Record<number, number>>;

export interface Head extends Size {
  readonly version: number;
  /** One more than that of the heads which it replaced. */
  readonly generation: number;
  /** How many entries it added to those, and a checksum of the ids of all that it holds, in order. */
  readonly count: number;
  readonly digest: string;
  /** The last entry of each peer that it holds. */
  readonly lastEntries: Clocks;
  /** The last head of each earlier author. A block counts only if its author went on to write a head. */
  readonly authors: Clocks;
  /** The values of the subject's state that have changed, each with the generation in which it last did. */
  readonly values: Readonly<Record<string, readonly [generation: number, value: unknown]>>;
  /** By `blockKey`: checksums of the blocks that it changed, and of some others in turn. */
  readonly checksums: Readonly<Record<string, string>>;
}

export interface StoredHead extends Head {
  readonly item: Item;
}

export interface StoredBlock {
  readonly item: Item;
  readonly key: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export interface Checkpoint {
  /** The one that wins ties is last. */
  readonly heads: readonly StoredHead[];
  /** Those whose entries no later one has all of. */
  readonly leading: readonly StoredHead[];
  /** Every block of those heads. */
  readonly stored: readonly StoredBlock[];
  /** By `blockKey`, the versions to merge. */
  readonly blocks: ReadonlyMap<string, readonly StoredBlock[]>;
}

export const NO_CHECKPOINT: Checkpoint = { heads: [], leading: [], stored: [], blocks: new Map() };

export const blockKey = (surface: string, index: number): string => `${index} ${surface}`;

export function splitKey(key: string): [surface: string, index: number] {
  return [key.slice(key.indexOf(' ') + 1), Number.parseInt(key, 10)];
}

export function latestClocks(all: readonly Clocks[]): Record<number, number> {
  const latest: Record<string, number> = {};
  for (const [client, clock] of all.flatMap(Object.entries))
    latest[client] = Math.max(latest[client] ?? 0, clock);
  return latest;
}

export const clockOf = ({ id }: Item): Clocks => ({ [id.client]: id.clock });

export const authorsOf = (heads: readonly StoredHead[]): Clocks =>
  latestClocks(heads.flatMap(({ authors, item }) => [authors, clockOf(item)]));

const holdsAll = ({ lastEntries }: Head, other: Head): boolean =>
  Object.entries(other.lastEntries).every(([id, clock]) => clock <= lastEntries[Number(id)]);

/** Of each value, the version that changed last. */
export function mergeValues(heads: readonly Head[]): Head['values'] {
  const all = heads.flatMap(({ values }) => Object.entries(values));
  return Object.fromEntries(all.sort(([, [a]], [, [b]]) => a - b));
}

/** Stands for all the entries in a checkpoint, and their order. */
export function digestOf({ heads }: Checkpoint, added: readonly Entry[]): string {
  const ids = added.map(({ item }) => `${item?.id.client}:${item?.id.clock}`);
  const text = [...heads.map(({ digest }) => digest), ...ids].join();
  return toHex(sha256(new TextEncoder().encode(text)).slice(0, 8).buffer);
}

const isRecord = (value: unknown): boolean => typeof value === 'object' && value !== null;

function decodeHead(json: Uint8Array, size: Size): Head {
  const head: Head = JSON.parse(new TextDecoder().decode(json));
  if (head.width !== size.width || head.height !== size.height)
    throw new RangeError(`it is for a surface of ${head.width} × ${head.height}`);
  if (head.version > VERSION) throw newerFormat(head.version);
  const sound =
    [head.generation, head.count].every(Number.isInteger) &&
    [head.lastEntries, head.authors, head.values, head.checksums].every(isRecord) &&
    Object.values(head.values).every(Array.isArray);
  if (!sound) throw new RangeError('its head is malformed');
  return head;
}

export class CheckpointStore {
  readonly array: YArray<unknown>;
  readonly #writer: DocWriter;
  readonly #size: Size;
  readonly #onSkip: (fault: string) => void;
  /** Not a weak map, since a deleted item lives on as a tombstone. */
  readonly #decoded = new Map<Item, StoredHead | StoredBlock | undefined>();
  #current = NO_CHECKPOINT;
  #stale = true;

  constructor(
    array: YArray<unknown>,
    writer: DocWriter,
    size: Size,
    onSkip: (fault: string) => void,
  ) {
    this.array = array;
    this.#writer = writer;
    this.#size = size;
    this.#onSkip = onSkip;
  }

  /** Comes after every change to the array. */
  invalidate(): void {
    this.#stale = true;
  }

  /** The same object until the array changes. Throws for a newer format. */
  get current(): Checkpoint {
    if (this.#stale) this.#current = this.#read();
    this.#stale = false;
    return this.#current;
  }

  /** Writes each block as an update of its own, and then the head in one with all that `andThen` deletes. */
  publish(
    head: Omit<Head, 'version' | keyof Size>,
    blocks: ReadonlyMap<string, Uint8Array>,
    andThen: () => void,
  ): void {
    const text = new TextEncoder();
    for (const [key, bytes] of blocks) {
      const name = text.encode(key);
      this.#push([Kind.BLOCK, name.length], name, bytes);
    }
    const { width, height } = this.#size;
    const json = JSON.stringify({ version: VERSION, width, height, ...head });
    this.#writer.transact(() => {
      this.#push([Kind.HEAD], text.encode(json));
      andThen();
    });
  }

  #push(counts: readonly number[], ...parts: Uint8Array[]): void {
    const out = new ByteWriter();
    for (const count of counts) out.count(count);
    for (const part of parts) out.raw(part);
    this.#writer.push(this.array, out.finish());
  }

  #read(): Checkpoint {
    for (const item of this.#decoded.keys()) if (item.deleted) this.#decoded.delete(item);
    const all = liveItems(this.array).flatMap((item) => {
      if (!this.#decoded.has(item)) this.#decoded.set(item, this.#decode(item));
      return this.#decoded.get(item) ?? [];
    });
    const heads = all
      .filter((it) => 'generation' in it)
      .sort((a, b) => a.generation - b.generation || a.count - b.count);
    // With some servers, a head's deletion arrives before the head that replaces it.
    if (heads.length === 0) return this.#current;
    const leading = heads.filter((head, i) => !heads.slice(i + 1).some((it) => holdsAll(it, head)));
    const lineages = heads.map((head) => authorsOf([head]));
    /** The last head that it belongs to. */
    const headOf = ({ item: { id } }: StoredBlock): StoredHead | undefined =>
      heads[lineages.findLastIndex((clocks) => id.clock < clocks[id.client])];
    const counting = all.filter((it) => 'key' in it).filter(headOf);
    const blocks = new Map<string, StoredBlock[]>();
    for (const head of [...leading, ...heads.filter((it) => !leading.includes(it))]) {
      // The blocks of a head that another holds all of count only where no leading head has one.
      const taken = new Set(leading.includes(head) ? [] : blocks.keys());
      for (const block of counting)
        if (headOf(block) === head && !taken.has(block.key))
          blocks.set(block.key, [...(blocks.get(block.key) ?? []), block]);
    }
    return { heads, leading, blocks, stored: counting };
  }

  #decode(item: Item): StoredHead | StoredBlock | undefined {
    const bytes = contentOf(item);
    try {
      if (!isBytes(bytes)) throw new RangeError('it is not binary');
      const from = new ByteReader(bytes);
      if (from.count() === Kind.HEAD) return { ...decodeHead(from.rest(), this.#size), item };
      return { item, key: new TextDecoder().decode(from.raw(from.count())), bytes: from.rest() };
    } catch (error) {
      if ((error as { code?: unknown }).code === 'newer-format') throw error;
      this.#onSkip((error as Error).message);
      return undefined;
    }
  }
}
