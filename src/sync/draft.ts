import { checkLimit } from '../check/values.ts';
import { MAX_ENTRY_BYTES } from '../common/limits.ts';
import { copyOp, HASH_BYTES, type Op } from './format.ts';
import type { Slot } from './library.ts';
import type { Entry } from './replay.ts';

/** More than an entry's header and its two counts can take. */
const HEADER_BYTES = 32;

/** An entry that this peer is writing. */
export class Draft implements Entry {
  readonly slots: Slot[] = [];
  readonly ops: Op[] = [];
  readonly #numbers = new Map<Slot, number>();
  #bytes = HEADER_BYTES;

  /** The number by which ops name a source. */
  numberOf(slot: Slot): number {
    const number = this.#numbers.get(slot) ?? this.slots.push(slot);
    this.#numbers.set(slot, number);
    return number;
  }

  add(op: Op): void {
    const [copy, bytes] = copyOp(op);
    const total = this.#bytes + bytes + this.slots.length * HASH_BYTES;
    checkLimit(
      'The size of the commit, in bytes,',
      total,
      MAX_ENTRY_BYTES,
      'Commit more often, in smaller calls.',
    );
    this.#bytes += bytes;
    this.ops.push(copy);
  }
}
