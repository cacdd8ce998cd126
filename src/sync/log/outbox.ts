import type { Entry } from './entry.ts';
import type { SharedDocument } from './shared-document.ts';
import type { StoredSource } from './source-store.ts';

/** This peer's committed entries, which wait in order for their sources to be read back from the GPU. */
export class Outbox {
  readonly entries: Entry[] = [];
  /** None while it is empty. */
  sending: Promise<void> | undefined;
  readonly #document: SharedDocument;
  readonly #onSent: (newSources: boolean) => void;
  readonly #onFailure: (error: unknown) => void;

  constructor(
    document: SharedDocument,
    onSent: (newSources: boolean) => void,
    onFailure: (error: unknown) => void,
  ) {
    this.#document = document;
    this.#onSent = onSent;
    this.#onFailure = onFailure;
  }

  /** An entry goes to the log at once if its sources are ready. */
  send(entry: Entry): void {
    this.entries.push(entry);
    if (!this.sending && this.#flush()) this.sending = this.#prepareAll();
  }

  /** Takes an entry out of the queue, or out of the log. */
  withdraw(entry: Entry): void {
    const index = this.entries.indexOf(entry);
    if (index >= 0) this.entries.splice(index, 1);
    else if (entry.item) this.#document.writer.delete([entry.item]);
  }

  /** Whether an entry is in the queue or in the log. */
  holds(entry: Entry): boolean {
    return entry.item?.deleted === false || this.entries.includes(entry);
  }

  /** Appends the entries whose turn it is. Returns the source that the next one waits for, if any. */
  #flush(): StoredSource | undefined {
    const { entries } = this;
    const { store, log } = this.#document;
    const unprepared = (stored: StoredSource): boolean => !store.isPrepared(stored);
    const count = entries.findIndex(({ sources }) => sources.some(unprepared));
    const ready = entries.splice(0, count < 0 ? Infinity : count);
    let newSources = false;
    if (ready.length > 0) this.#document.catchUp();
    for (const entry of ready) {
      for (const stored of entry.sources)
        if (store.publish(stored, log.usesRuns)) newSources = true;
      log.append(entry);
    }
    if (ready.length > 0) this.#onSent(newSources);
    return entries[0]?.sources.find(unprepared);
  }

  /** Reading a source back submits, so it never starts inside the caller's own call. */
  async #prepareAll(): Promise<void> {
    try {
      await undefined;
      for (let stored = this.#flush(); stored; stored = this.#flush())
        await this.#document.store.prepare(stored);
    } catch (error) {
      this.#onFailure(error);
    }
    this.sending = undefined;
  }
}
