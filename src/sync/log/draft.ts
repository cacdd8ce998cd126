import type { Item } from 'yjs';
import { checkLimit } from '../../check/values.ts';
import { MAX_ENTRY_BYTES } from '../../common/limits.ts';
import { copyOp, HASH_BYTES, type LoggedCall } from '../format.ts';
import type { Entry } from './entry.ts';
import type { StoredSource } from './source-store.ts';

/** More than an entry's header and its two counts can take. */
const HEADER_BYTES = 32;

/** An entry that this peer is writing. */
export class Draft implements Entry {
  readonly sources: StoredSource[] = [];
  readonly ops: LoggedCall[] = [];
  item: Item | undefined;
  readonly #numbers = new Map<StoredSource, number>();
  #bytes = HEADER_BYTES;

  /** The number by which ops name a source. */
  numberOf(stored: StoredSource): number {
    const number = this.#numbers.get(stored) ?? this.sources.push(stored);
    this.#numbers.set(stored, number);
    return number;
  }

  /** Returns its copy of the op. */
  add(op: LoggedCall): LoggedCall {
    const [copy, bytes] = copyOp(op);
    const total = this.#bytes + bytes + this.sources.length * HASH_BYTES;
    checkLimit(
      'The size of the commit, in bytes,',
      total,
      MAX_ENTRY_BYTES,
      'Commit more often, in smaller calls.',
    );
    this.#bytes += bytes;
    this.ops.push(copy);
    return copy;
  }

  remove(unwanted: ReadonlySet<unknown>): void {
    for (const op of this.ops.splice(0)) {
      if (unwanted.has(op)) this.#bytes -= copyOp(op)[1];
      else this.ops.push(op);
    }
  }
}
