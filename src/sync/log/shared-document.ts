// The parts of a Yjs document that one log uses. docs/sync-format.md specifies them.

import type { Doc, Transaction, YArrayEvent, YMapEvent } from 'yjs';
import type { Patcher } from '../../api/patcher.ts';
import { PatchError } from '../../common/errors.ts';
import type { Size } from '../../common/rect.ts';
import { CheckpointStore, latestClocks } from '../checkpoint/store.ts';
import type { Entry } from './entry.ts';
import { DocWriter, isCatchingUp } from './items.ts';
import { Log } from './log.ts';
import { Runs } from './runs.ts';
import { SourceStore } from './source-store.ts';

interface Listeners {
  /** Hears of each change that another peer has made. */
  onChange(): void;
  onError(error: PatchError): void;
}

export class SharedDocument {
  readonly doc: Doc;
  readonly writer: DocWriter;
  readonly runs: Runs;
  readonly store: SourceStore;
  readonly log: Log;
  readonly checkpoints: CheckpointStore;
  readonly #listeners: Listeners;
  readonly #reported = new WeakSet<Entry>();
  #hasRemoteChanges = true;

  /** `name` is the log's kind and its own name. */
  constructor(doc: Doc, name: string, patcher: Patcher, size: Size, listeners: Listeners) {
    const writer = new DocWriter(doc, listeners.onError);
    const runs = new Runs(doc.getArray(`texpatch/runs/${name}`), writer);
    const store = new SourceStore(patcher, doc.getMap('texpatch/sources'), runs, writer);
    this.doc = doc;
    this.writer = writer;
    this.runs = runs;
    this.store = store;
    this.log = new Log(doc.getArray(`texpatch/${name}`), this, size, this.#skipEntry);
    this.checkpoints = new CheckpointStore(
      doc.getArray(`texpatch/checkpoints/${name}`),
      writer,
      size,
      (fault) => this.#skip('Part of a checkpoint', fault),
    );
    this.#listeners = listeners;
  }

  /** Starts or stops following the document's changes. */
  follow(on: boolean): void {
    const method = on ? 'observe' : 'unobserve';
    this.log.array[method](this.#logChanged);
    this.store.map[method](this.#sourcesChanged);
    this.checkpoints.array[method](this.#checkpointsChanged);
    this.runs.array[`${method}Deep`](this.#runsChanged);
  }

  /** Brings the log up to date, and returns how many entries at its start are as they were. */
  read(): number {
    const absorbed = latestClocks(this.checkpoints.current.heads.map((it) => it.lastEntries));
    if (this.store.hasNews() || JSON.stringify(absorbed) !== JSON.stringify(this.log.absorbed))
      this.log.reconsider();
    this.log.absorbed = absorbed;
    return this.log.read();
  }

  /** Comes before this peer appends, so that its entry follows all that the document has, drawn or not. */
  catchUp(): void {
    if (!this.#hasRemoteChanges) return;
    this.#hasRemoteChanges = false;
    this.log.usesRuns ||= this.runs.entries.length > 0 || this.checkpoints.array.length > 0;
    this.runs.advanceTime();
  }

  readonly #skipEntry = (entry: Entry, fault: string, index: number): void => {
    if (this.#reported.has(entry) || (!entry.fault && isCatchingUp(this.doc))) return;
    this.#reported.add(entry);
    this.#skip(`Entry ${index} of the log`, fault);
  };

  #skip(what: string, fault: string): void {
    this.#listeners.onError(new PatchError('bad-entry', `${what} is skipped: ${fault}`));
  }

  readonly #logChanged = (_: YArrayEvent<unknown>, transaction: Transaction): void => {
    this.log.changed(transaction);
    this.#changed(transaction);
  };

  readonly #sourcesChanged = (event: YMapEvent<unknown>, transaction: Transaction): void => {
    this.store.changed(event.keysChanged);
    this.#changed(transaction);
  };

  readonly #checkpointsChanged = (_: YArrayEvent<unknown>, transaction: Transaction): void => {
    this.checkpoints.invalidate();
    this.#changed(transaction);
  };

  readonly #runsChanged = (_: unknown, transaction: Transaction): void => {
    this.runs.invalidate();
    this.#changed(transaction);
  };

  #changed({ origin }: Transaction): void {
    if (origin === this.writer) return;
    this.#hasRemoteChanges = true;
    this.#listeners.onChange();
  }
}
