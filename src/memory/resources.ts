import type { Format } from '../common/formats.ts';
import { MIB, powerOfTwo } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import {
  type BufferHandle,
  bufferHandle,
  type Handle,
  holds,
  type TextureHandle,
  textureHandle,
} from './handles.ts';

/** A recycled resource is destroyed after this many submits. */
const IDLE_SUBMITS = 120;
/** The most that may lie unused: in the pool, and again waiting for the GPU's answer. */
const MOST_BYTES = 384 * MIB;
const MOST_COUNT = 256;

const tooMuch = (handles: ReadonlySet<Handle> | ReadonlyMap<Handle, number>): boolean =>
  handles.size > MOST_COUNT ||
  [...handles.keys()].reduce((sum, { bytes }) => sum + bytes, 0) > MOST_BYTES;

/**
 * The lifetime of every texture and buffer. Other code holds only handles, so it can give a resource
 * up but cannot destroy one. `collect` alone does, and never while the caller holds an encoder, which
 * may name any resource. So no submit can be lost to a destroyed one.
 */
export class Resources {
  readonly #isRecording: () => boolean;
  readonly #destroy: (handle: Handle) => void;
  /** Recycled resources, oldest first, with the submit at which each came back. A steady frame creates none. */
  readonly #pool = new Map<Handle, number>();
  readonly #garbage = new Set<Handle>();
  /** What waits for the recorded work, and for the encoded work, to be submitted. */
  #afterRecorded: (() => void)[] = [];
  #afterEncoded: (() => void)[] | undefined;
  #submits = 0;

  /** `isRecording` says whether any work is recorded and not yet encoded. */
  constructor(isRecording: () => boolean, destroy: (handle: Handle) => void) {
    this.#isRecording = isRecording;
    this.#destroy = destroy;
  }

  /** Whether the caller holds encoded work that it has yet to submit. */
  get encoding(): boolean {
    return this.#afterEncoded !== undefined;
  }

  /** A texture of at least this size, and at most twice its area, with any contents. */
  borrowTexture(label: string, format: Format, size: Size): TextureHandle {
    const fits = (it: Handle): it is TextureHandle =>
      holds(it, format, size) && it.width * it.height <= 2 * size.width * size.height;
    return this.#take(fits) ?? textureHandle(`texpatch ${label}`, format, size);
  }

  /** A buffer of at least this size, with any contents. */
  borrowBuffer(kind: BufferHandle['kind'], atLeast: number): BufferHandle {
    const bytes = powerOfTwo(Math.max(atLeast, 64 * 1024));
    const fits = (it: Handle): it is BufferHandle => it.kind === kind && it.bytes === bytes;
    return this.#take(fits) ?? bufferHandle(kind, bytes);
  }

  /** Takes back what was borrowed, for the next borrower. All work that uses it must have been submitted. */
  recycle(handle: Handle): void {
    if (!handle.failed) this.#pool.set(handle, this.#submits);
    this.collect();
  }

  /** Gives a resource up for good, once the work so far is submitted. */
  release(handle: Handle): void {
    this.afterSubmit(() => this.discard(handle));
  }

  /** Gives up a resource that no recorded work uses. */
  discard(handle: Handle): void {
    this.#pool.delete(handle);
    this.#garbage.add(handle);
    this.collect();
  }

  /** Calls back once all work so far is on the queue, which may be at once. */
  afterSubmit(callback: () => void): void {
    if (this.#isRecording()) this.#afterRecorded.push(callback);
    else this.afterEncoded(callback);
  }

  /** Calls back once the work that is encoded so far is on the queue, which may be at once. */
  afterEncoded(callback: () => void): void {
    if (this.#afterEncoded) this.#afterEncoded.push(callback);
    else callback();
  }

  /** Called when the recorded work has gone into an encoder. */
  encoded(): void {
    this.#afterEncoded = (this.#afterEncoded ?? []).concat(this.#afterRecorded);
    this.#afterRecorded = [];
  }

  submitted(): void {
    const callbacks = this.#afterEncoded ?? [];
    this.#afterEncoded = undefined;
    this.#submits++;
    for (const callback of callbacks) callback();
    this.collect();
  }

  /** Empties the pool, to make room after the GPU has refused memory. */
  shrink(): void {
    for (const handle of this.#pool.keys()) this.discard(handle);
  }

  /** Destroys what is no longer wanted. */
  collect(): void {
    if (this.encoding) return;
    for (const [handle, since] of this.#pool) {
      const over = this.#pool.size > 1 && tooMuch(this.#pool);
      if (!over && since >= this.#submits - IDLE_SUBMITS) break;
      this.#pool.delete(handle);
      this.#garbage.add(handle);
    }
    // What the GPU may yet refuse lasts until its answer, because rollback.ts needs later submits to name it.
    for (const evenPending of [false, true]) {
      for (const handle of this.#garbage) {
        if (evenPending && !tooMuch(this.#garbage)) break;
        if (handle.pending && !evenPending) continue;
        this.#garbage.delete(handle);
        this.#destroy(handle);
      }
    }
  }

  #take<Wanted extends Handle>(fits: (handle: Handle) => handle is Wanted): Wanted | undefined {
    const handle = [...this.#pool.keys()].findLast(fits);
    if (handle) this.#pool.delete(handle);
    return handle;
  }
}
