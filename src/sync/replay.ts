import type { Source } from '../api/source.ts';
import type { PatchError } from '../common/errors.ts';
import { type Journal, rewindAll } from '../history/journal.ts';
import type { LoggedCall } from './format.ts';
import type { StoredSource } from './source-store.ts';

/** One commit, of this peer or another. */
export interface Entry {
  readonly sources: StoredSource[];
  readonly ops: LoggedCall[];
  /** The version of the format that it was read from. */
  readonly version?: number | undefined;
  /** Why no peer can draw it. */
  fault?: string | undefined;
}

/** What gives ops their meaning: a surface, or a node. */
export interface Interpreter<State = unknown> {
  /** Ends what the last entry's ops have left open. It comes before each entry. */
  close?(): void;
  /** Why this peer cannot draw an entry that others can, if it cannot. */
  obstacle?(ops: readonly LoggedCall[]): PatchError | undefined;
  /** Throws if the op is malformed. */
  run(op: LoggedCall, sources: readonly Source[], version?: number): void;
  /** What it holds besides texels, for a checkpoint. */
  state: State;
  /**
   * For an interpreter that holds more than `state` can: whether an op about to run makes all the rest
   * anew. Checkpoints then lie only before such ops, and a replay always runs that op again.
   */
  renews?(op: LoggedCall): boolean;
  /** How many bytes of sources that the document holds too may stay on the GPU. */
  readonly sourceBytes: number;
}

/** In a long replay, only the last entries get a checkpoint each; the rest share one, and a batch. */
const RECENT = 8;
const SPACING = 64;

/** The entries that a surface shows, with checkpoints to go back to: the steps of its journal. */
export class Replay {
  readonly drawn: Entry[] = [];
  readonly #journal: Journal;
  readonly #interpreter: Interpreter;
  /** Where each step of the journal began, the open one last. The first is the start of all. */
  readonly #checkpoints: { readonly start: number; readonly state: unknown }[];

  constructor(journal: Journal, interpreter: Interpreter) {
    this.#journal = journal;
    this.#interpreter = interpreter;
    this.#checkpoints = [{ start: 0, state: interpreter.state }];
  }

  /** The number of drawn entries that can stay if the surface is to show `wanted`. */
  kept(wanted: readonly Entry[]): number {
    const differs = this.drawn.findIndex((entry, i) => entry !== wanted[i]);
    return differs < 0 ? this.drawn.length : this.#checkpoints[this.#checkpointFor(differs)].start;
  }

  /** Takes back the drawn entries from an index that `kept` gave. */
  rewind(start: number): void {
    const index = this.#checkpoints.findIndex((checkpoint) => checkpoint.start === start);
    const count = this.#checkpoints.splice(index + 1).length;
    if (count > this.#journal.committedCount) rewindAll(this.#journal);
    else this.#journal.rewind(count);
    this.#interpreter.state = this.#checkpoints[index].state;
    this.drawn.length = start;
  }

  /** Comes before the first write of an entry, which `toCome` more will follow at once. */
  begin(entry: Entry, first: LoggedCall | undefined, toCome: number): void {
    const { renews, state } = this.#interpreter;
    const start = this.drawn.length;
    this.#interpreter.close?.();
    const since = start - (this.#checkpoints.at(-1)?.start ?? 0);
    const due = since >= (toCome < RECENT ? 1 : SPACING);
    if (due && (!renews || (first && renews(first)))) {
      // A checkpoint is a step even if nothing was written since the last.
      this.#journal.openStep();
      this.#journal.commit();
      this.#checkpoints.push({ start, state });
    }
    this.drawn.push(entry);
  }

  /** Notes that the surface shows more than a drawn entry holds, so that it is drawn again. */
  spoil(entry: Entry): void {
    this.drawn[this.drawn.lastIndexOf(entry)] = { sources: [], ops: [] };
  }

  /** The newest checkpoint before an entry that the journal still has, or else the start. */
  #checkpointFor(entry: number): number {
    const latest = this.#interpreter.renews ? entry - 1 : entry;
    const index = this.#checkpoints.findLastIndex(({ start }) => start <= latest);
    const stepsBack = this.#checkpoints.length - 1 - index;
    return stepsBack > this.#journal.committedCount ? 0 : Math.max(index, 0);
  }
}
