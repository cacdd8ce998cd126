import type { Transaction } from 'yjs';
import type { Editable } from '../api/editable.ts';
import { INNER } from '../api/inner.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import { openJournal } from '../history/history.ts';
import type { Journal } from '../history/journal.ts';
import type { Change } from '../record/ledger.ts';
import type { Watcher } from '../record/sheet.ts';
import { Library, type Slot } from './library.ts';
import { Log } from './log.ts';
import type { Sharing } from './options.ts';
import { type Entry, type Machine, Replay } from './replay.ts';

const SOURCES_KEY = 'texpatch/sources';

/**
 * Keeps a surface showing the document's log, and on top of it this peer's entries that are not in
 * the log yet. Whenever that list changes, it goes back to a checkpoint and draws the rest again.
 */
export class Replica implements Watcher, Change {
  readonly journal: Journal;
  readonly library: Library;
  readonly replay: Replay;
  /** The entry that this peer is still adding to. */
  draft: Entry | undefined;

  readonly #machine: Machine;
  readonly #log: Log;
  readonly #onError: Sharing['onError'];
  /** Committed entries, which wait in order for their sources to reach the document. */
  readonly #outbox: Entry[] = [];
  readonly #reported = new WeakSet<Entry>();
  #sending: Promise<void> | undefined;
  #updating: Promise<void> | undefined;
  #failure: PatchError | undefined;

  constructor(surface: Editable, machine: Machine, { doc, key, onError, budgets }: Sharing) {
    const sheet = surface[INNER];
    if (sheet.format.float) {
      const message = `The surface "${sheet.label}" is ${sheet.format.name}, and floats differ between GPUs. Share an 8-bit surface.`;
      throw new PatchError('format-mismatch', message);
    }
    this.library = new Library(surface.patcher, doc.getMap(SOURCES_KEY));
    this.#log = new Log(doc.getArray(key), this.library, sheet);
    this.journal = openJournal(surface, budgets);
    this.replay = new Replay(this.journal, machine);
    this.#machine = machine;
    this.#onError = onError;
    sheet.locked = true;
    sheet.dependents.add(this);
    this.#log.array.observe(this.#observe);
    this.library.parcels.observe(this.#observe);
    this.#observe();
  }

  check(): this {
    this.journal.sheet.check();
    if (this.#failure) throw this.#failure;
    if (!this.journal.closed) return this;
    throw new PatchError(
      'destroyed',
      `Sharing "${this.journal.sheet.label}" has ended. Share it again.`,
    );
  }

  /** Lets `work` write to the surface. */
  unlocked(work: () => void): void {
    const { sheet } = this.journal;
    sheet.engine.ledger.note(this);
    sheet.locked = false;
    try {
      work();
    } finally {
      sheet.locked = true;
    }
  }

  /** The surface no longer shows what the replay holds. The document is whole. */
  undo(): void {
    this.#fail(outOfMemory('sharing has stopped, and needs a new surface'));
  }

  /** Queues an entry for the log. It goes at once if its sources are there already. */
  send(entry: Entry): void {
    this.#outbox.push(entry);
    if (this.#sending || !this.#flush()) return;
    this.#sending = this.#publish().catch((error) => this.#fail(error));
  }

  /** Takes one of this peer's entries out of the log, or out of the queue for it. */
  withdraw(entry: Entry): void {
    const index = this.#outbox.indexOf(entry);
    if (index >= 0) this.#outbox.splice(index, 1);
    else this.#log.remove(entry, this);
  }

  /** Draws what has changed: now, unless a source must be loaded first. */
  update(): void {
    try {
      if (this.#draw().length > 0) this.#observe();
    } catch (error) {
      this.#fail(error);
    }
  }

  async settled(): Promise<void> {
    while (this.check().#sending || this.#updating) await (this.#sending ?? this.#updating);
    const { engine } = this.journal.sheet;
    if (!engine.encoding) engine.submit();
  }

  /** Entries that are committed still go to the log. */
  close(): void {
    const { sheet, closed } = this.journal;
    if (closed && !sheet.dependents.has(this)) return;
    this.journal.close();
    sheet.locked = false;
    sheet.dependents.delete(this);
    this.#log.array.unobserve(this.#observe);
    this.library.parcels.unobserve(this.#observe);
    Promise.all([this.#sending, this.#updating]).then(() => this.library.destroy());
  }

  /** A burst of changes is drawn once, in a microtask. */
  readonly #observe = (_event?: unknown, transaction?: Transaction): void => {
    if (transaction?.origin === this) return;
    this.#updating ??= Promise.resolve()
      .then(async () => {
        for (let slots = this.#draw(); slots.length > 0; slots = this.#draw()) {
          for (const slot of slots) await this.library.load(slot);
        }
        this.#updating = undefined;
      })
      .catch((error) => this.#fail(error));
  };

  /** Appends the entries whose turn it is. Returns the source that the next one waits for, if any. */
  #flush(): Slot | undefined {
    for (let [entry] = this.#outbox; entry; [entry] = this.#outbox) {
      const waiting = entry.slots.find((slot) => !this.library.isPublished(slot));
      if (waiting) return waiting;
      this.#outbox.shift();
      this.#log.append(entry, this);
    }
    return undefined;
  }

  /** Reading a source back submits, so it never starts inside the caller's own call. */
  async #publish(): Promise<void> {
    await undefined;
    for (let slot = this.#flush(); slot; slot = this.#flush()) await this.library.publish(slot);
    this.#sending = undefined;
  }

  /** Brings the surface up to date, or returns the sources to load before it can be. */
  #draw(): Slot[] {
    const { library, replay } = this;
    while (!this.journal.closed && !this.#failure) {
      const logged = this.#log.read();
      const unchecked = slotsOf(logged).filter((slot) => library.isUnchecked(slot));
      if (unchecked.length > 0) return unchecked;
      const drawable = logged.filter((entry, index) => this.#admit(entry, index));
      const wanted = drawable.concat(
        [...this.#outbox, this.draft ?? []].flat().filter((it) => !it.fault),
      );
      const kept = replay.kept(wanted);
      const missing = slotsOf(wanted.slice(kept)).filter((slot) => !slot.source);
      if (missing.length > 0) return missing;

      if (kept < replay.drawn.length) this.unlocked(() => replay.rewind(kept));
      // An entry that proves malformed halfway is taken back, with the rest, on the next round.
      if (wanted.slice(kept).every((entry, i, all) => this.#play(entry, all.length - 1 - i))) {
        library.trim(this.#machine.sourceBytes);
        break;
      }
    }
    return [];
  }

  #admit(entry: Entry, index: number): boolean {
    const fault =
      entry.fault ?? entry.slots.map((slot) => this.library.faultOf(slot)).find(Boolean);
    if (fault && !this.#reported.has(entry)) {
      this.#reported.add(entry);
      this.#report(new PatchError('bad-entry', `Entry ${index} of the log is skipped: ${fault}`));
    }
    return !fault;
  }

  #play(entry: Entry, toCome: number): boolean {
    const sources = entry.slots.map((slot) => this.library.use(slot));
    try {
      this.replay.begin(entry, entry.ops[0], toCome);
      this.unlocked(() => {
        for (const op of entry.ops) this.#machine.run(op, sources);
      });
      return true;
    } catch (error) {
      this.journal.sheet.check();
      // That is this peer's trouble, and others will draw the entry.
      if ((error as PatchError).code === 'out-of-memory') throw error;
      entry.fault = (error as Error).message;
      return false;
    }
  }

  #fail(error: unknown): void {
    this.#sending = this.#updating = undefined;
    if (this.#failure || this.journal.closed) return;
    this.#failure = error as PatchError;
    this.#report(this.#failure);
  }

  /** Apart from the drawing, so that the listener may call back or throw. */
  #report(error: PatchError): void {
    queueMicrotask(() => this.#onError(error));
  }
}

const slotsOf = (entries: readonly Entry[]): Slot[] => [
  ...new Set(entries.flatMap((entry) => entry.slots)),
];
