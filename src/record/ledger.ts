import type { Resource } from '../gpu/grants.ts';

/** Bookkeeping that holds only if the GPU runs the commands that were recorded with it. */
export interface Change {
  /** They ran, or are sure to. */
  keep?(): void;
  /** They were cancelled. Changes are undone newest first. */
  undo?(): void;
}

interface Submit {
  readonly changes: Change[];
  /** The memory that it stands or falls with, for which the answer is outstanding. */
  readonly doubts: Set<Resource>;
}

const emptySubmit = (): Submit => ({ changes: [], doubts: new Set() });

/**
 * Makes running out of memory a clean step back. The GPU drops the whole of a submit that uses refused
 * memory. Later submits are made to touch that memory too, until its answer is in, so that they fall
 * with it. The texels are then as the last good submit left them, and undoing the changes since brings
 * histories, saves and previews back to the same moment.
 */
export class Ledger {
  /** Oldest first. Each has all the doubts of the one before. */
  readonly #unsure: Submit[] = [];
  #recorded = emptySubmit();
  /** What the caller's encoders hold. */
  #encoded: Submit | undefined;
  readonly #waiting = new Set<() => void>();

  note(change: Change): void {
    this.#recorded.changes.push(change);
  }

  /** Makes the recorded work stand or fall with some memory. */
  dependOn(doubts: readonly Resource[]): void {
    for (const doubt of doubts) this.#recorded.doubts.add(doubt);
  }

  /** Calls back once no change can be undone any more, which may be at once. */
  whenSure(callback: () => void): void {
    this.#waiting.add(callback);
    this.#confirm();
  }

  /** The recorded work is in an encoder, and uses these. Returns what that must touch besides. */
  encoded(used: readonly Resource[], isLive: (resource: Resource) => boolean): Resource[] {
    const { changes, doubts } = this.#recorded;
    const earlier = (this.#encoded ?? this.#unsure.at(-1))?.doubts ?? [];
    const others = [...earlier, ...doubts].filter((it) => isLive(it) && !used.includes(it));
    this.#recorded = emptySubmit();
    this.#encoded = {
      changes: this.#encoded?.changes.concat(changes) ?? changes,
      doubts: new Set([...used, ...others]),
    };
    return others;
  }

  submitted(): void {
    if (this.#encoded) this.#unsure.push(this.#encoded);
    this.#encoded = undefined;
    this.#confirm();
  }

  granted(resource: Resource): void {
    for (const submit of [...this.#unsure, this.#encoded, this.#recorded]) {
      submit?.doubts.delete(resource);
    }
    this.#confirm();
  }

  /** Whether any work stands or falls with a resource. */
  dependsOn(resource: Resource): boolean {
    return [...this.#unsure, this.#recorded].some(({ doubts }) => doubts.has(resource));
  }

  /** False if a submit ran after one that fell: the resource was destroyed, and could not be touched. */
  canCancel(resource: Resource): boolean {
    const fell = this.#unsure.map(({ doubts }) => doubts.has(resource));
    return fell.at(-1) || !fell.includes(true);
  }

  /** Undoes all since the first submit that used a refused resource, and all that is recorded. */
  cancel(resource: Resource): void {
    const first = this.#unsure.findIndex(({ doubts }) => doubts.has(resource));
    const fallen = [...(first < 0 ? [] : this.#unsure.splice(first)), this.#recorded];
    this.#recorded = emptySubmit();
    for (const change of fallen.flatMap(({ changes }) => changes).reverse()) change.undo?.();
    this.#confirm();
  }

  #confirm(): void {
    const unsure = this.#unsure;
    while (unsure[0]?.doubts.size === 0) {
      for (const change of (unsure.shift() as Submit).changes) change.keep?.();
    }
    if (unsure.length > 0 || this.#encoded || this.#recorded.changes.length > 0) return;
    for (const callback of this.#waiting) if (this.#waiting.delete(callback)) callback();
  }
}
