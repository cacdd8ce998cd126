// Keeps a subject showing the document's checkpoint, its log, and on top this peer's entries that are not in the log
// yet. Whenever that list changes, it goes back to a mark and draws the rest again.

import { runtimeOf } from '../../api/patcher.ts';
import type { PatchError } from '../../common/errors.ts';
import { OVER_BUDGET } from '../../paged/residency.ts';
import { Base } from '../checkpoint/base.ts';
import { type Entry, sourcesOf } from '../log/entry.ts';
import type { SharedDocument } from '../log/shared-document.ts';
import type { StoredSource } from '../log/source-store.ts';
import { Replay } from './replay.ts';
import type { Subject } from './subject.ts';

/** What it needs of the replica. */
interface Host {
  /** This peer's entries that are not in the log yet. */
  unsent(): Entry[];
  readonly undone: readonly Entry[];
  unlocked(work: () => void): void;
  report(error: PatchError): void;
}

/** What must be done before the drawing can go on. */
type Load = () => Promise<void>;

/** Whether a call was refused for what this peer's page budget or device lacks. Others may have more. */
const isShortage = ({ code, cause, message }: PatchError): boolean =>
  cause === OVER_BUDGET || (code === 'limit' && message.startsWith("The source's longer side"));

export class Player {
  readonly replay: Replay;
  readonly base: Base | undefined;
  /** Why this peer cannot draw an entry that others can. It tries again whenever the log changes. */
  hold: PatchError | undefined;
  readonly #subject: Subject;
  readonly #document: SharedDocument;
  readonly #host: Host;
  /** The head for which unused sources and layers were last let go. */
  #swept: unknown;
  /** By checkpoint, what this peer lacked to load it. */
  readonly #shortages = new WeakMap<object, PatchError>();

  constructor(subject: Subject, document: SharedDocument, host: Host) {
    this.replay = new Replay(subject);
    this.base = subject.checkpoints && new Base(subject, subject.checkpoints, this.replay);
    this.#subject = subject;
    this.#document = document;
    this.#host = host;
  }

  /**
   * Brings the subject up to date, or returns what to load first. Until then it leaves the subject as it is, or with
   * `inParts` draws as far as it can.
   */
  draw(inParts: boolean): Load | undefined {
    const before = this.hold;
    this.hold = undefined;
    let load: Load | undefined | 'again';
    do load = this.#round(inParts);
    while (load === 'again');
    if (this.hold && !before) this.#host.report(this.hold);
    return load;
  }

  /** Puts this peer's draft back on top, if a replay in parts has taken it off. */
  resume(draft: Entry): void {
    if (this.replay.drawn.at(-1) !== draft && !draft.fault) this.#play(draft, 0);
  }

  #round(inParts: boolean): Load | undefined | 'again' {
    const { replay, base } = this;
    const { log, store } = this.#document;
    replay.agreed = Math.min(replay.agreed, this.#document.read());
    const checkpoint = this.#loadCheckpoint();
    if (checkpoint || this.hold) return checkpoint;

    const unsent = this.#host.unsent().filter(({ fault }) => !fault);
    const from = (index: number): Entry[] =>
      log.entries.slice(index).concat(unsent.slice(Math.max(index - log.entries.length, 0)));
    const kept = replay.kept(from(replay.agreed));
    const doubted = sourcesOf(log.entries.slice(replay.agreed, kept));
    const unchecked = doubted.find((stored) => store.isUnchecked(stored));
    if (unchecked) return () => store.load(unchecked);
    replay.agreed = Math.min(kept, log.entries.length);

    const toDraw = from(kept);
    this.hold = toDraw.map(({ ops }) => this.#subject.obstacle?.(ops)).find(Boolean);
    if (this.hold) return undefined;
    const waiting = toDraw.findIndex(({ sources }) => sources.some(this.#mustLoad));
    if (waiting === 0 || (waiting > 0 && !inParts)) return this.#loadSources(toDraw.slice(waiting));

    if (kept === 0 && !replay.reachesBase) {
      this.#host.unlocked(() => (base ? base.drop() : replay.rewindToStart()));
      return 'again';
    }
    if (kept < replay.drawn.length) this.#host.unlocked(() => replay.rewind(kept));
    const ready = waiting < 0 ? toDraw : toDraw.slice(0, waiting);
    // An entry that proves malformed halfway is taken back, with the rest, on the next round.
    if (!ready.every((entry, i) => this.#play(entry, toDraw.length - 1 - i)))
      return this.hold ? undefined : 'again';
    replay.agreed = Math.min(replay.drawn.length, log.entries.length);
    if (waiting > 0) return this.#loadSources(toDraw.slice(waiting));
    this.#trim(this.#subject.sourceBytes);
    return undefined;
  }

  #loadCheckpoint(): Load | undefined {
    const { base } = this;
    const { checkpoints, log, store } = this.#document;
    const wanted = checkpoints.current;
    if (!base) return undefined;
    if (base.advance(wanted)) {
      if (this.#swept === wanted.heads.at(-1)) return undefined;
      store.keepOnly(new Set(sourcesOf([...log.entries, ...this.#host.unsent()])));
      base.subject.releaseGone?.(this.replay.base.state);
      this.#swept = wanted.heads.at(-1);
      return undefined;
    }
    this.hold = this.#shortages.get(wanted);
    if (this.hold) return undefined;
    return async () => {
      const write = await base.load(wanted);
      if (checkpoints.current !== wanted || base.timeline.closed) return;
      try {
        this.#host.unlocked(write);
      } catch (error) {
        if (!isShortage(error as PatchError)) throw error;
        this.#shortages.set(wanted, error as PatchError);
        this.#host.unlocked(() => base.drop());
      }
      if (!base.advance(wanted)) await this.#submit();
    };
  }

  readonly #mustLoad = (stored: StoredSource): boolean =>
    !stored.source || this.#document.store.isUnchecked(stored);

  /** Loads the sources of the first entry, and of as many more as fit in half of the budget. */
  #loadSources(entries: readonly Entry[]): Load {
    const { store } = this.#document;
    const { sourceBytes, timeline } = this.#subject;
    const wanted = new Set<StoredSource>();
    let bytes = 0;
    for (const [i, { sources }] of entries.entries()) {
      for (const stored of sources) if (!wanted.has(stored)) bytes += store.gpuBytesOf(stored);
      if (i > 0 && bytes > sourceBytes / 2) break;
      for (const stored of sources) wanted.add(stored);
    }
    return async () => {
      if (this.#trim(sourceBytes / 2, wanted)) await this.#submit();
      for (const stored of wanted)
        if (!timeline.closed && this.#mustLoad(stored)) await store.load(stored);
    };
  }

  /** Memory that recorded work uses is freed only by its submit. */
  #submit(): Promise<unknown> | undefined {
    const runtime = runtimeOf(this.#subject.patcher);
    if (runtime.resources.encoding) return undefined;
    runtime.submit();
    return runtime.allocations.answered();
  }

  #trim(bytes: number, wanted: Iterable<StoredSource> = []): boolean {
    const host = this.#host;
    const onlyHere = sourcesOf(host.undone).filter(({ encoded }) => !encoded);
    const needed = new Set([...sourcesOf(host.unsent()), ...onlyHere, ...wanted]);
    return this.#document.store.trim(bytes, needed);
  }

  #play(entry: Entry, toCome: number): boolean {
    const sources = entry.sources.map((stored) => this.#document.store.use(stored));
    try {
      this.replay.begin(entry, entry.ops[0], toCome);
      this.#host.unlocked(() => {
        for (const op of entry.ops) this.#subject.run(op, sources, entry.version);
      });
      return true;
    } catch (thrown) {
      const error = thrown as PatchError;
      this.#subject.anchor.check();
      if (error.code === 'out-of-memory') throw error;
      if (isShortage(error)) this.hold = error;
      else entry.fault = error.message;
      this.replay.spoil(entry);
      this.#document.log.reconsider();
      return false;
    }
  }
}
