import type { Undoable } from '../history/history.ts';
import type { Entry } from './log/entry.ts';
import type { Replica } from './replay/replica.ts';

/** Commits, undoes and redoes this peer's own entries. The base class of a shared surface and of a shared stack. */
export class SharedEdits implements Undoable {
  /** @internal */
  protected readonly replica: Replica;
  /** Oldest first. */
  #done: Entry[] = [];

  /** @internal */
  constructor(replica: Replica) {
    this.replica = replica;
  }

  get undoCount(): number {
    return this.#undoable().length + Math.sign(this.replica.draft?.ops.length ?? 0);
  }

  get redoCount(): number {
    return this.replica.undone.length;
  }

  /** Makes one log entry of the edits since the last. Returns whether there were any. */
  commit(): boolean {
    const replica = this.replica.check();
    const { draft } = replica;
    if (!draft?.ops.length) return false;
    replica.draft = undefined;
    this.#undoable().push(draft);
    replica.send(draft);
    return true;
  }

  /** Takes back the edits since the last commit. Returns whether there were any. */
  discard(): boolean {
    const { replica } = this;
    const edited = Boolean(replica.draft?.ops.length);
    if (!replica.isHeld) replica.check();
    replica.draft = undefined;
    replica.update();
    return edited;
  }

  /** Commits, and removes this peer's last entry from the log. Resolves to whether it had one. */
  async undo(): Promise<boolean> {
    const { replica } = this;
    if (!replica.isHeld) this.commit();
    return this.#move(this.#undoable(), replica.undone, (entry) => replica.withdraw(entry));
  }

  /** Appends the entry that this peer last undid, on top of all that came since. */
  async redo(): Promise<boolean> {
    const replica = this.replica.check();
    return this.#move(replica.undone, this.#done, (entry) => replica.send(entry));
  }

  /** Resolves when this peer's commits are in the document, and every entry so far is drawn. */
  async settled(): Promise<void> {
    return this.replica.settled();
  }

  /** Ends the sharing. What was shared keeps its texels, and takes direct writes again. */
  destroy(): void {
    this.replica.close();
  }

  /** A checkpoint takes the oldest entries out of the log, and so out of reach. */
  #undoable(): Entry[] {
    const first = this.#done.findIndex((entry) => this.replica.holds(entry));
    if (first !== 0) this.#done = first < 0 ? [] : this.#done.slice(first);
    return this.#done;
  }

  async #move(from: Entry[], to: Entry[], change: (entry: Entry) => void): Promise<boolean> {
    const entry = from.pop();
    if (!entry) return false;
    to.push(entry);
    change(entry);
    this.replica.update();
    await this.settled();
    return true;
  }
}
