import type { Transaction } from 'yjs';
import { stateOf } from '../api/editable.ts';
import { type Editable, runtimeOf } from '../api/patcher.ts';
import { BLENDS } from '../common/blends.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { openJournal } from '../history/history.ts';
import type { Journal } from '../history/journal.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { Log } from './log.ts';
import type { Sharing } from './options.ts';
import { type Entry, type Interpreter, Replay } from './replay.ts';
import { SourceStore, type StoredSource } from './source-store.ts';

const SOURCES_KEY = 'texpatch/sources';

const SHARED =
  'is shared, and peers would not see a direct write. Edit it through its SharedSurface or its node.';

/**
 * Keeps a surface showing the document's log, and on top of it this peer's entries that are not in
 * the log yet. Whenever that list changes, it goes back to a checkpoint and draws the rest again.
 */
export class Replica {
  readonly journal: Journal;
  readonly store: SourceStore;
  readonly replay: Replay;
  /** The entry that this peer is still adding to. */
  draft: Entry | undefined = undefined;

  readonly #runtime: Runtime;
  readonly #state: SurfaceState;
  readonly #interpreter: Interpreter;
  readonly #log: Log;
  readonly #onError: Sharing['onError'];
  /** Committed entries, which wait in order for their sources to reach the document. */
  readonly #outbox: Entry[] = [];
  readonly #reported = new WeakSet<Entry>();
  #sending: Promise<void> | undefined;
  #updating: Promise<void> | undefined;
  #failure: PatchError | undefined;
  /** Why this peer cannot draw an entry that others can. The surface stays as it is until that entry leaves the log. */
  #hold: PatchError | undefined;

  constructor(
    surface: Editable,
    interpreter: Interpreter,
    { doc, key, onError, budgets }: Sharing,
  ) {
    const state = stateOf(surface);
    if (state.format.float) {
      const message = `The surface "${state.label}" is ${state.format.name}, and floats differ between GPUs. Share an 8-bit surface.`;
      throw new PatchError('format-mismatch', message);
    }
    this.store = new SourceStore(surface.patcher, doc.getMap(SOURCES_KEY));
    this.#log = new Log(doc.getArray(key), this.store, state);
    this.journal = openJournal(surface, budgets);
    this.replay = new Replay(this.journal, interpreter);
    this.#runtime = runtimeOf(surface.patcher);
    this.#state = state;
    this.#interpreter = interpreter;
    this.#onError = onError;
    state.lock = SHARED;
    state.onDestroy.add(this.close);
    this.#log.array.observe(this.#observe);
    this.store.encodedSources.observe(this.#observe);
    this.#observe();
  }

  /** Whether it still draws and sends. */
  get isOpen(): boolean {
    return !this.journal.closed && !this.#failure && !this.#runtime.lifetime.ended;
  }

  /** Whether an entry holds it up. It then takes no edits, but its own entries can be withdrawn. */
  get isHeld(): boolean {
    return this.isOpen && this.#hold !== undefined;
  }

  check(): this {
    if (this.#checkOpen().#hold) throw this.#hold;
    return this;
  }

  #checkOpen(): this {
    this.#state.check();
    if (this.#failure) throw this.#failure;
    if (!this.journal.closed) return this;
    throw new PatchError('destroyed', `Sharing "${this.#state.label}" has ended. Share it again.`);
  }

  /** Lets `work` write to the surface, with the blends that every peer has. */
  unlocked<Result>(work: () => Result): Result {
    const state = this.#state;
    state.lock = '';
    state.blends = BLENDS;
    try {
      return work();
    } finally {
      state.lock = SHARED;
      state.blends = this.#runtime.blends;
      // Afterwards, since `work` may submit: whichever submit is rolled back takes the later work with it.
      this.#runtime.log.whenCancelled(this.#stop);
    }
  }

  /** Called when an out-of-memory submit is rolled back. The texels no longer match the log, so sharing stops. */
  readonly #stop = (): void =>
    this.#fail(outOfMemory('sharing has stopped, and needs a new surface'));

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
    while (this.#checkOpen().#sending || this.#updating) await (this.#sending ?? this.#updating);
    this.check();
    if (!this.#runtime.resources.encoding) this.#runtime.submit();
  }

  /** Entries that are committed still go to the log. */
  readonly close = (): void => {
    if (!this.#state.onDestroy.delete(this.close)) return;
    this.#interpreter.close?.();
    this.journal.close();
    this.#state.lock = '';
    this.#log.array.unobserve(this.#observe);
    this.store.encodedSources.unobserve(this.#observe);
    Promise.all([this.#sending, this.#updating]).then(() => this.store.destroy());
  };

  /** A burst of changes is drawn once, in a microtask. */
  readonly #observe = (_event?: unknown, transaction?: Transaction): void => {
    if (transaction?.origin === this) return;
    this.#updating ??= Promise.resolve()
      .then(async () => {
        for (let needed = this.#draw(); needed.length > 0; needed = this.#draw()) {
          for (const stored of needed) await this.store.load(stored);
        }
        this.#updating = undefined;
      })
      .catch((error) => this.#fail(error));
  };

  /** Appends the entries whose turn it is. Returns the source that the next one waits for, if any. */
  #flush(): StoredSource | undefined {
    for (let [entry] = this.#outbox; entry; [entry] = this.#outbox) {
      const waiting = entry.sources.find((stored) => !this.store.isPublished(stored));
      if (waiting) return waiting;
      this.#outbox.shift();
      this.#log.append(entry, this);
    }
    return undefined;
  }

  /** Reading a source back submits, so it never starts inside the caller's own call. */
  async #publish(): Promise<void> {
    await undefined;
    for (let stored = this.#flush(); stored; stored = this.#flush())
      await this.store.publish(stored);
    this.#sending = undefined;
  }

  /** Brings the surface up to date, or returns the sources to load before it can be. */
  #draw(): StoredSource[] {
    const { store, replay } = this;
    while (!this.journal.closed && !this.#failure) {
      const logged = this.#log.read();
      const unchecked = sourcesOf(logged).filter((stored) => store.isUnchecked(stored));
      if (unchecked.length > 0) return unchecked;
      const drawable = logged.filter((entry, index) => this.#admit(entry, index));
      const wanted = drawable.concat(
        [...this.#outbox, this.draft ?? []].flat().filter((it) => !it.fault),
      );
      const kept = replay.kept(wanted);
      if (this.#holdsAt(wanted.slice(kept))) break;
      const missing = sourcesOf(wanted.slice(kept)).filter((stored) => !stored.source);
      if (missing.length > 0) return missing;

      if (kept < replay.drawn.length) this.unlocked(() => replay.rewind(kept));
      // An entry that proves malformed halfway is taken back, with the rest, on the next round.
      if (wanted.slice(kept).every((entry, i, all) => this.#play(entry, all.length - 1 - i))) {
        store.trim(this.#interpreter.sourceBytes);
        break;
      }
    }
    return [];
  }

  #holdsAt(entries: readonly Entry[]): boolean {
    const before = this.#hold;
    this.#hold = entries.map(({ ops }) => this.#interpreter.obstacle?.(ops)).find(Boolean);
    if (this.#hold && !before) this.#report(this.#hold);
    return this.#hold !== undefined;
  }

  #admit(entry: Entry, index: number): boolean {
    const fault =
      entry.fault ?? entry.sources.map((stored) => this.store.faultOf(stored)).find(Boolean);
    if (fault && !this.#reported.has(entry)) {
      this.#reported.add(entry);
      this.#report(new PatchError('bad-entry', `Entry ${index} of the log is skipped: ${fault}`));
    }
    return !fault;
  }

  #play(entry: Entry, toCome: number): boolean {
    const sources = entry.sources.map((stored) => this.store.use(stored));
    try {
      this.replay.begin(entry, entry.ops[0], toCome);
      this.unlocked(() => {
        for (const op of entry.ops) this.#interpreter.run(op, sources, entry.version);
      });
      return true;
    } catch (error) {
      this.#state.check();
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

const sourcesOf = (entries: readonly Entry[]): StoredSource[] => [
  ...new Set(entries.flatMap((entry) => entry.sources)),
];
