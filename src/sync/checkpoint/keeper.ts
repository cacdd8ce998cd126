// Decides when this peer makes a checkpoint, and checks those of other peers.

import { PatchError } from '../../common/errors.ts';
import type { Entry } from '../log/entry.ts';
import { isCatchingUp, nextClock } from '../log/items.ts';
import type { SharedDocument } from '../log/shared-document.ts';
import type { Sharing } from '../options.ts';
import type { Mark } from '../replay/replay.ts';
import type { Base } from './base.ts';
import { makeCheckpoint } from './make.ts';
import { type Checkpoint, type Head, latestClocks } from './store.ts';

/**
 * The length of the log, in `undoDepth`s, at which a checkpoint is due. The author of the last one goes first. Others
 * step in when it has left, and wait longer if they cannot tell that from being offline themselves.
 */
const DUE = { author: 2, confirmed: 3, other: 8 };

/** What it needs of the replica. */
interface Host {
  /** Whether the replay shows all of the log, on the document's checkpoint. */
  isCurrent(): boolean;
  /** Resolves when no drawing is under way. */
  drawn(): Promise<void>;
  /** Runs `change`, and draws what then differs. */
  redraw(change?: () => void): void;
  report(error: PatchError): void;
}

export class CheckpointKeeper {
  /** The checkpoint that is being made or checked. */
  busy: Promise<void> | undefined;
  readonly #base: Base;
  readonly #document: SharedDocument;
  readonly #host: Host;
  readonly #depth: number;
  readonly #confirm: Sharing['confirm'];
  /** A peer that has committed nothing writes nothing. */
  #hasCommitted = false;
  #confirming = false;
  /** After a failure, how long the log must be for another try. */
  #retryAt = 0;
  /** The last head that this peer has made, or has compared itself with. */
  #checked: Head | undefined;
  /** Whether a drift has outlasted a reload of the checkpoint. */
  #beyondRepair = false;
  /** The clocks of the entries that this peer has undone. */
  readonly #withdrawn = new Set<number>();

  constructor(base: Base, document: SharedDocument, host: Host, { undoDepth, confirm }: Sharing) {
    this.#base = base;
    this.#document = document;
    this.#host = host;
    this.#depth = undoDepth;
    this.#confirm = confirm;
  }

  committed(): void {
    this.#hasCommitted = true;
    this.review();
  }

  withdrew({ item }: Entry): void {
    if (item) this.#withdrawn.add(item.id.clock);
  }

  /**
   * Whether a checkpoint holds an entry that this peer has undone, and that its author had not heard of. Undo
   * starts from the newest, so the last entry of this peer that it holds tells.
   */
  holdsWithdrawn({ heads }: Checkpoint): boolean {
    const last = latestClocks(heads.map((it) => it.lastEntries))[this.#document.doc.clientID];
    const late = this.#withdrawn.has(last);
    for (const clock of this.#withdrawn) if (clock <= last) this.#withdrawn.delete(clock);
    return late;
  }

  /** Comes whenever the log or the base has changed. */
  review(): void {
    if (this.busy || this.#base.timeline.closed || isCatchingUp(this.#document.doc)) return;
    if (this.#checked !== this.#base.shown.heads.at(-1)) this.#start(() => this.#check());
    else if (this.#confirming || !this.#isDue()) return;
    else if (this.#confirm) this.#confirmFirst(this.#confirm);
    else this.#start(() => this.#make());
  }

  #isDue(): boolean {
    const { shown, replay } = this.#base;
    const leader = (shown.heads.at(-1) ?? replay.drawn[0])?.item?.id.client;
    const role = leader === this.#document.doc.clientID ? 'author' : this.#confirm && 'confirmed';
    const due = Math.max(DUE[role ?? 'other'] * this.#depth, this.#retryAt);
    return this.#hasCommitted && replay.drawn.length >= due;
  }

  /** `settled` does not wait for this, which may take until the peer is online again. */
  async #confirmFirst(confirm: () => Promise<unknown>): Promise<void> {
    this.#confirming = true;
    try {
      // Not inside the caller's own call, nor before the commits that follow it at once.
      await this.#host.drawn();
      const clock = nextClock(this.#document.doc);
      await confirm();
      await this.busy;
      if (!this.busy) this.#start(() => this.#make(clock));
    } catch {
      this.#backOff();
    }
    this.#confirming = false;
  }

  /** A job resolves to whether there may be more to do at once. */
  #start(job: () => Promise<boolean>): void {
    const failed = (error: PatchError): boolean => {
      this.#backOff();
      if (!this.#base.timeline.closed) this.#host.report(error);
      return false;
    };
    const run = async (): Promise<boolean> => {
      await this.#host.drawn();
      return this.#host.isCurrent() && job();
    };
    this.busy = run()
      .catch(failed)
      .then((again) => {
        this.busy = undefined;
        if (again) this.review();
      });
  }

  #backOff(): void {
    this.#retryAt = this.#base.replay.drawn.length + this.#depth;
  }

  /** The mark that leaves `undoDepth` of the log's first entries. If `hostBudget` has dropped that, the oldest serves. */
  #cutWithin(length: number): Mark | undefined {
    const { reachable, reachesBase } = this.#base.replay;
    const marks = reachable.filter(({ start }) => start > 0 && start <= length);
    return (
      marks.findLast(({ start }) => start <= length - this.#depth) ??
      (reachesBase ? undefined : marks[0])
    );
  }

  /**
   * It takes none of this peer's entries from `confirmedClock` on, which the server may lack. So if the link fails now,
   * and another peer makes a checkpoint too, one of the two holds all that the other does, and their merge is exact.
   */
  async #make(confirmedClock = Infinity): Promise<boolean> {
    const base = this.#base;
    const { log, checkpoints, writer, doc } = this.#document;
    const { replay, shown } = base;
    const unconfirmed = log.entries.findIndex(
      ({ item }) => item?.id.client === doc.clientID && item.id.clock >= confirmedClock,
    );
    const mark = this.#cutWithin(unconfirmed < 0 ? log.entries.length : unconfirmed);
    if (!this.#isDue()) return false;
    if (!mark) return unconfirmed >= 0;
    const entries = replay.drawn.slice(0, mark.start);
    const made = await makeCheckpoint(base, mark);
    await this.#host.drawn();
    const stands =
      this.#host.isCurrent() &&
      base.shown === shown &&
      entries.every((entry, i) => log.entries[i] === entry);
    if (!made || !stands || isCatchingUp(doc)) return true;
    checkpoints.publish(made.head, made.blocks, () => {
      writer.delete(made.replaced);
      log.absorb(entries);
    });
    this.#retryAt = 0;
    this.#checked = checkpoints.current.heads.at(-1);
    this.#host.redraw();
    return true;
  }

  async #check(): Promise<boolean> {
    const base = this.#base;
    const checkpoint = base.shown;
    this.#checked = checkpoint.heads.at(-1);
    // No peer has drawn the merge of several heads yet, so the next checkpoint is the first to vouch for it.
    if (checkpoint.heads.length !== 1 || !(await base.countDrift())) return true;
    if (!this.#beyondRepair) {
      this.#host.redraw(() => base.drop());
      await this.#host.drawn();
      if (!this.#host.isCurrent() || base.shown !== checkpoint) return true;
      this.#beyondRepair = Boolean(await base.countDrift());
    }
    const outcome = this.#beyondRepair
      ? 'Loading the checkpoint does not mend that, so the peers did not start alike. Share a new copy of the starting texels.'
      : 'It has loaded the checkpoint, and agrees again.';
    this.#host.report(new PatchError('drift', `This peer differed from a checkpoint. ${outcome}`));
    return true;
  }
}
