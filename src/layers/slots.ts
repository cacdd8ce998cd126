// The memory of a stack's layers: slots for tiles, in a few textures that all its layers share.

import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { MIB } from '../common/numbers.ts';
import type { Recorder } from '../edit/recorder.ts';
import { type Region, type Subresource, subresourceOf, textureHandle } from '../memory/handles.ts';
import { solid } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';

const FIRST_SLAB_BYTES = 2 * MIB;
/** Slabs grow fast up to this size, so that a frame binds few. */
const QUICK_SLAB_BYTES = 32 * MIB;
/** From there each adds this share of those before, which bounds the room that is unused. */
const GROWTH = 1 / 3;
const MAX_SLAB_BYTES = 256 * MIB;

interface Slab {
  readonly subresource: Subresource;
  readonly slots: number;
  /** How many of its slots were ever taken. The rest hold zeros. */
  filled: number;
  readonly free: Region[];
}

export class SlotPool {
  readonly #recorder: Recorder;
  readonly #format: StorageFormat;
  readonly #label: string;
  /** Oldest first. */
  readonly #slabs = new Map<Subresource, Slab>();
  readonly #constants = new Map<number, Region>();

  constructor(recorder: Recorder, format: StorageFormat, label: string) {
    this.#recorder = recorder;
    this.#format = format;
    this.#label = label;
  }

  get bytes(): number {
    return this.#usable().reduce((sum, { subresource }) => sum + subresource.texture.bytes, 0);
  }

  /** A slot that has this value in every channel, ahead of all the recorded work. */
  take(value: number): Region {
    const slab =
      this.#usable().find(({ free, filled, slots }) => free.length > 0 || filled < slots) ??
      this.#grow();
    const used = slab.free.pop();
    const slot = used ?? slotOf(slab.subresource, slab.filled++);
    if (used || value !== 0) this.#recorder.prologue.draw(slot, solid(Array(4).fill(value)));
    return slot;
  }

  /** Takes back a slot that no recorded work uses. A slab with none in use is freed. */
  give(slot: Region): void {
    const slab = this.#slabs.get(slot.subresource);
    if (slab && slab.free.push(slot) === slab.filled) this.#release(slab);
  }

  /** A slot of one value, which is never written. */
  constant(value: number): Region {
    const known = this.#constants.get(value);
    if (known) return known;
    const slot = this.take(value);
    this.#constants.set(value, slot);
    this.#recorder.log.whenCancelled(() => {
      this.#constants.delete(value);
      this.give(slot);
    });
    return slot;
  }

  destroy(): void {
    for (const slab of this.#slabs.values()) this.#release(slab);
  }

  #usable(): Slab[] {
    return [...this.#slabs.values()].filter(({ subresource }) => !subresource.texture.failed);
  }

  #release({ subresource }: Slab): void {
    this.#slabs.delete(subresource);
    this.#recorder.resources.release(subresource.texture);
  }

  #grow(): Slab {
    const held = this.bytes;
    const quick = Math.min(Math.max(3 * held, FIRST_SLAB_BYTES), QUICK_SLAB_BYTES);
    const bytes = Math.min(Math.max(quick, GROWTH * held), MAX_SLAB_BYTES);
    const wanted = bytes / (TILE * TILE * FORMATS[this.#format].bytes);
    const columns = Math.min(
      Math.ceil(Math.sqrt(wanted)),
      Math.floor(this.#recorder.maxSide / TILE),
    );
    const rows = Math.min(Math.ceil(wanted / columns), columns);
    const size = { width: columns * TILE, height: rows * TILE };
    const subresource = subresourceOf(textureHandle(`${this.#label} (tiles)`, this.#format, size));
    const slab = { subresource, slots: columns * rows, filled: 0, free: [] };
    this.#slabs.set(subresource, slab);
    return slab;
  }
}

/** A texture's slots count row by row. */
export function slotOf(subresource: Subresource, index: number): Region {
  const columns = Math.floor(subresource.width / TILE);
  const [x, y] = [(index % columns) * TILE, Math.floor(index / columns) * TILE];
  return { subresource, x, y, width: TILE, height: TILE };
}
