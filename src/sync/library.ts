import type { Map as YMap } from 'yjs';
import { INNER } from '../api/inner.ts';
import type { Patcher } from '../api/patcher.ts';
import { Source } from '../api/source.ts';
import type { Picture } from '../record/picture.ts';
import { CARRIERS, pack, unpack } from './parcel.ts';

/** A source that entries use. One from this peer has no hash until it has been read back. */
export interface Slot {
  hash?: string | undefined;
  source?: Source | undefined;
  /** The parcel that was last checked against the hash, and whether it failed. */
  parcel?: unknown;
  damaged?: boolean | undefined;
}

/** The sources of a log: in the document by hash, and on the GPU while they are in use. */
export class Library {
  readonly parcels: YMap<unknown>;
  readonly #patcher: Patcher;
  readonly #byHash = new Map<string, Slot>();
  readonly #byPicture = new WeakMap<Picture, Slot>();
  /** The slots that have a source, the least recently used first. */
  readonly #held = new Set<Slot>();

  constructor(patcher: Patcher, parcels: YMap<unknown>) {
    this.#patcher = patcher;
    this.parcels = parcels;
  }

  ofHash(hash: string): Slot {
    const slot = this.#byHash.get(hash) ?? { hash };
    this.#byHash.set(hash, slot);
    return slot;
  }

  ofPicture(picture: Picture): Slot {
    const slot = this.#byPicture.get(picture) ?? {};
    this.#byPicture.set(picture, slot);
    slot.source ??= new Source(picture.engine, picture, undefined);
    this.use(slot);
    return slot;
  }

  /** The source of a slot that is loaded. */
  use(slot: Slot): Source {
    this.#held.delete(slot);
    this.#held.add(slot);
    return slot.source as Source;
  }

  #parcelOf({ hash }: Slot): unknown {
    return hash && this.parcels.get(hash);
  }

  isPublished(slot: Slot): boolean {
    return this.#parcelOf(slot) !== undefined;
  }

  /** Whether the document holds a parcel for it that has not been checked. */
  isUnchecked(slot: Slot): boolean {
    return this.isPublished(slot) && this.#parcelOf(slot) !== slot.parcel;
  }

  /** Why an entry of the log cannot use it, if it cannot. */
  faultOf(slot: Slot): string | undefined {
    if (!this.isPublished(slot)) return `its source ${slot.hash} has not arrived`;
    return slot.damaged ? `its source ${slot.hash} is damaged` : undefined;
  }

  async load(slot: Slot): Promise<void> {
    const parcel = this.#parcelOf(slot) as Uint8Array<ArrayBuffer>;
    const image = await unpack(slot.hash as string, parcel).catch(() => undefined);
    slot.parcel = parcel;
    slot.damaged = !image;
    if (!image) return;
    slot.source ??= this.#patcher.createSource(image);
    this.use(slot);
  }

  /** Reads a source of this peer back, and puts it in the document unless it is there. */
  async publish(slot: Slot): Promise<void> {
    const source = slot.source as Source;
    const { width, height } = source;
    const {
      engine,
      format: { channels },
    } = source[INNER];
    while (engine.encoding) await engine.encodingEnds();
    const carrier = this.#patcher.createSurface({
      width,
      height,
      format: CARRIERS[channels],
      label: 'parcel',
    });
    carrier.apply(source);
    const data = await carrier.read().finally(() => carrier.destroy());
    const [hash, parcel] = await pack({ width, height, data });
    slot.hash = hash;
    if (this.parcels.has(hash)) return;
    slot.parcel = parcel;
    this.parcels.set(hash, parcel);
  }

  /** Frees the least recently used sources that the document can give again, down to so many bytes. */
  trim(most: number): void {
    let bytes = 0;
    for (const slot of [...this.#held].reverse()) {
      const { width, height } = slot.source as Source;
      bytes += width * height * 4;
      if (bytes > most && this.isPublished(slot)) this.#free(slot);
    }
  }

  destroy(): void {
    for (const slot of this.#held) this.#free(slot);
  }

  #free(slot: Slot): void {
    slot.source?.destroy();
    slot.source = undefined;
    this.#held.delete(slot);
  }
}
