import { runtimeOf } from '../../api/patcher.ts';
import { outOfMemory, PatchError } from '../../common/errors.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { CheckpointKeeper } from '../checkpoint/keeper.ts';
import type { LoggedCall, Values } from '../format.ts';
import { Draft } from '../log/draft.ts';
import type { Entry } from '../log/entry.ts';
import { Outbox } from '../log/outbox.ts';
import { SharedDocument } from '../log/shared-document.ts';
import type { SourceStore } from '../log/source-store.ts';
import type { Sharing } from '../options.ts';
import { Player } from './player.ts';
import type { Subject } from './subject.ts';

const LATE_UNDO =
  'An undo came too late: another peer had put that entry in a checkpoint before it heard of the undo. The entry shows again, and if it was redone, twice.';

/** One peer's copy of a shared subject. It draws what others send, and sends what this peer commits. */
export class Replica {
  readonly store: SourceStore;
  /** The entry that this peer is still adding to. */
  draft: Draft | undefined = undefined;
  /** This peer's entries that it may send again. */
  readonly undone: Entry[] = [];

  readonly #subject: Subject;
  readonly #runtime: Runtime;
  readonly #document: SharedDocument;
  readonly #outbox: Outbox;
  readonly #player: Player;
  readonly #keeper: CheckpointKeeper | undefined;
  readonly #onError: Sharing['onError'];
  #updating: Promise<void> | undefined;
  #failure: PatchError | undefined;

  constructor(subject: Subject, sharing: Sharing) {
    const listeners = { onChange: this.#updateSoon, onError: this.#report };
    const { patcher, size } = subject;
    const document = new SharedDocument(sharing.doc, sharing.name, patcher, size, listeners);
    this.#subject = subject;
    this.#runtime = runtimeOf(patcher);
    this.#document = document;
    this.store = document.store;
    this.#onError = sharing.onError;
    this.#outbox = new Outbox(document, this.#sent, this.#fail);
    this.#player = new Player(subject, document, {
      unsent: () => [...this.#outbox.entries, ...(this.draft ? [this.draft] : [])],
      undone: this.undone,
      unlocked: (work) => this.unlocked(work),
      report: this.#report,
    });
    const host = {
      isCurrent: () => this.update() && !this.#player.hold,
      drawn: () => this.#drawn(),
      redraw: (change?: () => void) => {
        if (change) this.unlocked(change);
        this.update();
      },
      report: this.#report,
    };
    const { base } = this.#player;
    this.#keeper = base && new CheckpointKeeper(base, document, host, sharing);
    subject.anchor.onDestroy.add(this.close);
    document.follow(true);
    this.#updateSoon();
  }

  /** Whether it still draws and sends. */
  get isOpen(): boolean {
    return !this.#subject.timeline.closed && !this.#failure && !this.#runtime.lifetime.ended;
  }

  /** Whether an entry holds it up. It then takes no edits, but its own entries can be withdrawn. */
  get isHeld(): boolean {
    return this.isOpen && this.#player.hold !== undefined;
  }

  /** Comes before every edit. */
  check(): this {
    if (this.#checkOpen().#player.hold) throw this.#player.hold;
    if (this.draft) this.#player.resume(this.draft);
    return this;
  }

  #checkOpen(): this {
    const { anchor, timeline } = this.#subject;
    if (anchor.destroyed || this.#runtime.lifetime.ended) anchor.check();
    if (this.#failure) throw this.#failure;
    if (!timeline.closed) return this;
    throw new PatchError('destroyed', `Sharing "${anchor.label}" has ended. Share it again.`);
  }

  /** Lets `work` write to the subject. */
  unlocked<Result>(work: () => Result): Result {
    try {
      return this.#subject.unlocked(work);
    } finally {
      // Afterwards, since `work` may submit: whichever submit is rolled back takes the later work with it.
      this.#runtime.log.whenCancelled(this.#stop);
    }
  }

  /** Called when an out-of-memory submit is rolled back. The texels no longer match the log, so sharing stops. */
  readonly #stop = (): void =>
    this.#fail(outOfMemory('sharing has stopped, and needs a new surface'));

  /** Runs a call, which checks its arguments, and adds it to the draft unless `describe` gives nothing. */
  edit(
    call: LoggedCall['call'],
    run: () => void,
    describe: () => Values | undefined,
  ): LoggedCall | undefined {
    const draft = this.check().draft ?? this.begin(new Draft());
    this.draft = draft;
    this.unlocked(run);
    try {
      const values = describe();
      const op = values && draft.add({ call, values });
      this.undone.length = 0;
      return op;
    } catch (error) {
      // It is too large to send, so what it drew comes off again.
      this.redraw(draft);
      throw error;
    }
  }

  /** Comes before this peer draws an entry of its own. */
  begin<Own extends Entry>(entry: Own): Own {
    this.#player.replay.begin(entry, entry.ops[0], 0);
    return entry;
  }

  /** Draws one of this peer's entries again, after it has lost some ops. */
  redraw(entry: Entry): void {
    this.#player.replay.spoil(entry);
    this.update();
  }

  send(entry: Entry): void {
    this.#outbox.send(entry);
  }

  withdraw(entry: Entry): void {
    this.#outbox.withdraw(entry);
    this.#keeper?.withdrew(entry);
  }

  /** Whether one of this peer's entries can still be withdrawn. */
  holds(entry: Entry): boolean {
    return this.#outbox.holds(entry);
  }

  /** Draws what has changed: now, unless something must be loaded first. Returns whether it is up to date. */
  update(): boolean {
    try {
      if (!this.#draw()) return this.isOpen;
      this.#updateSoon();
    } catch (error) {
      this.#fail(error);
    }
    return false;
  }

  async settled(): Promise<void> {
    for (let work = this.#checkOpen().#work; work; work = this.#checkOpen().#work) await work;
    this.check();
    if (!this.#runtime.resources.encoding) this.#runtime.submit();
  }

  /** Entries that are committed still go to the log. */
  readonly close = (): void => {
    const subject = this.#subject;
    if (!subject.anchor.onDestroy.delete(this.close)) return;
    subject.endEntry?.();
    subject.release();
    subject.timeline.close();
    const finish = (): void => {
      this.#document.runs.seal();
      this.#document.follow(false);
      Promise.resolve(this.#updating).then(() => this.store.destroy());
    };
    if (this.#outbox.sending) this.#outbox.sending.then(finish);
    else finish();
  };

  get #work(): Promise<void> | undefined {
    return this.#outbox.sending ?? this.#updating ?? this.#keeper?.busy;
  }

  async #drawn(): Promise<void> {
    // Always a wait, so that nothing starts inside the caller's own call.
    do await this.#updating;
    while (this.#updating);
  }

  readonly #sent = (newSources: boolean): void => {
    // An entry that was skipped for lack of that source can now be drawn.
    if (newSources) this.#updateSoon();
    this.#keeper?.committed();
  };

  /** A burst of changes is drawn once, in a microtask. */
  readonly #updateSoon = (): void => {
    this.#updating ??= Promise.resolve()
      .then(async () => {
        for (let load = this.#draw(); load; load = this.#draw(true)) await load();
        this.#updating = undefined;
        if (this.isOpen) this.#keeper?.review();
      })
      .catch(this.#fail);
  };

  #draw(inParts = false): (() => Promise<void>) | undefined {
    if (!this.isOpen) return undefined;
    if (this.#keeper?.holdsWithdrawn(this.#document.checkpoints.current)) {
      this.undone.length = 0;
      this.#report(new PatchError('late-undo', LATE_UNDO));
    }
    return this.#player.draw(inParts);
  }

  readonly #fail = (error: unknown): void => {
    this.#updating = undefined;
    if (this.#failure || this.#subject.timeline.closed) return;
    this.#failure = error as PatchError;
    this.#report(this.#failure);
  };

  /** Apart from the drawing, so that the listener may call back or throw. */
  readonly #report = (error: PatchError): void => queueMicrotask(() => this.#onError(error));
}
