import type { Handle } from './handles.ts';

/**
 * Naming every pending allocation in every submit is quadratic in a loop that never awaits. So one that
 * this many submits have named is let go, if more than this many are to be named.
 */
export const MAX_NAMED = 64;

/** What some texels rest on: the memory that holds them, or the submission that wrote them. */
export interface Basis {
  readonly failed?: boolean;
}

/** The work of one `encode` or `submit`, from its first recorded command until it is sure to have run. */
export interface Submission extends Basis {
  /** Whether it was cancelled, so that nothing that it was to write exists. */
  failed: boolean;
  readonly ifCancelled: (() => void)[];
  readonly ifConfirmed: (() => void)[];
  readonly repeats: (() => void)[];
}

const newSubmission = (): Submission => ({
  failed: false,
  ifCancelled: [],
  ifConfirmed: [],
  repeats: [],
});

/**
 * Makes running out of memory a clean step back.
 *
 * WebGPU hands out memory at once, says only later whether it had any, and drops the whole of a submit
 * that names refused memory. Until an answer is in, every later submit is made to name that memory too.
 * So after a refusal the texels are as the last good submit left them, and `cancel` brings the host's
 * bookkeeping back to the same moment.
 *
 * Other code takes nothing back itself. It keeps the `recording` that wrote some texels and later asks
 * whether that `failed`, or it changes its bookkeeping through `set` and `splice`.
 */
export class RollbackLog {
  recording = newSubmission();
  /** Those that are encoded and may yet be cancelled, oldest first. */
  readonly #unconfirmed: Submission[] = [];
  /** The first of those that the caller has yet to submit. They go to the queue together. */
  #firstEncoded: Submission | undefined;
  /** Each pending allocation that work needs, with the first submission that would fall with it. */
  readonly #pendingAllocations = new Map<Handle, Submission>();
  /** Those of them that every submit since has named, oldest first, with the number of such submits. */
  readonly #named = new Map<Handle, number>();
  readonly #waiting = new Set<() => void>();

  /** Sets a field, which gets its present value back if the recording is cancelled. */
  set<Owner, Field extends keyof Owner>(owner: Owner, field: Field, value: Owner[Field]): void {
    const old = owner[field];
    owner[field] = value;
    this.whenCancelled(() => {
      owner[field] = old;
    });
  }

  /** `list.splice`, which is reversed if the recording is cancelled. */
  splice<Item>(list: Item[], start: number, count: number, ...added: Item[]): Item[] {
    const removed = list.splice(start, count, ...added);
    this.whenCancelled(() => {
      const rest = list.splice(start).slice(added.length);
      for (const item of removed.concat(rest)) list.push(item);
    });
    return removed;
  }

  /** For freeing memory that the recorded work was to fill. Callbacks run newest first. */
  whenCancelled(callback: () => void): void {
    this.recording.ifCancelled.push(callback);
  }

  /** Memory that only a rollback could need again, and that is freed once the recorded work is sure. */
  retire(free: () => void): void {
    this.recording.ifConfirmed.push(free);
  }

  /** Work that follows from something outside, which no rollback takes back. It is recorded again. */
  repeat(record: () => void): void {
    this.recording.repeats.push(record);
  }

  /** Calls back once no bookkeeping can be taken back any more, which may be at once. */
  whenConfirmed(callback: () => void): void {
    this.#waiting.add(callback);
    this.#confirm();
  }

  /** Makes the work that is not yet submitted stand or fall with these pending allocations. */
  dependOn(handles: Iterable<Handle>): void {
    for (const handle of handles) {
      if (this.dependsOn(handle)) continue;
      this.#pendingAllocations.set(handle, this.recording);
      this.#named.set(handle, 0);
    }
  }

  dependsOn(handle: Handle): boolean {
    return this.#pendingAllocations.has(handle);
  }

  /** Ends the recording, which `used` these pending allocations. Returns all that its commands must name. */
  encoded(used: Iterable<Handle>, exists: (handle: Handle) => boolean): Handle[] {
    const first = this.#firstEncoded ?? this.recording;
    const [pending, named] = [this.#pendingAllocations, this.#named];
    this.dependOn(used);
    for (const [handle, submits] of named) {
      if (pending.get(handle) === this.recording) pending.set(handle, first);
      if (!exists(handle) || Math.min(submits + 1, named.size) > MAX_NAMED) named.delete(handle);
      else named.set(handle, submits + 1);
    }
    this.#firstEncoded = first;
    this.#unconfirmed.push(this.recording);
    this.recording = newSubmission();
    return [...named.keys()];
  }

  submitted(): void {
    this.#firstEncoded = undefined;
    this.#confirm();
  }

  granted(handle: Handle): void {
    this.#forget(handle);
    this.#confirm();
  }

  /** False if a submit may have run after one that fell, so that no moment can be returned to. */
  canCancel(refused: Handle): boolean {
    return this.#named.has(refused) || !this.dependsOn(refused);
  }

  /** Cancels the recording, and every submission since the first that needed a refused allocation. Returns the work to `repeat`. */
  cancel(refused: Handle): (() => void)[] {
    const first = this.#unconfirmed.indexOf(this.#pendingAllocations.get(refused) as Submission);
    const cancelled = [...(first < 0 ? [] : this.#unconfirmed.splice(first)), this.recording];
    this.recording = newSubmission();
    for (const submission of cancelled) submission.failed = true;
    for (const [handle, { failed }] of this.#pendingAllocations) {
      if (failed) this.#forget(handle);
    }
    for (const undo of cancelled.flatMap((it) => it.ifCancelled).reverse()) undo();
    this.#confirm();
    return cancelled.flatMap((it) => it.repeats);
  }

  #forget(handle: Handle): void {
    this.#pendingAllocations.delete(handle);
    this.#named.delete(handle);
  }

  #confirm(): void {
    const unconfirmed = this.#unconfirmed;
    const [firstInDoubt] = this.#pendingAllocations.values();
    while (unconfirmed.length > 0 && ![firstInDoubt, this.#firstEncoded].includes(unconfirmed[0])) {
      // Texels may keep their submission for long, and need none of its callbacks.
      const { ifConfirmed, ifCancelled, repeats } = unconfirmed.shift() as Submission;
      ifCancelled.length = repeats.length = 0;
      for (const free of ifConfirmed.splice(0)) free();
    }
    if (unconfirmed.length + this.recording.ifCancelled.length > 0) return;
    for (const callback of this.#waiting) if (this.#waiting.delete(callback)) callback();
  }
}
