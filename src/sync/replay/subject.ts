import type { Patcher } from '../../api/patcher.ts';
import type { Source } from '../../api/source.ts';
import type { PatchError } from '../../common/errors.ts';
import { MIB } from '../../common/numbers.ts';
import type { Size } from '../../common/rect.ts';
import type { SurfaceState } from '../../edit/surface-state.ts';
import type { LoggedCall, Values } from '../format.ts';
import type { Timeline } from './timeline.ts';

export const SOURCE_BYTES = 128 * MIB;

/** What a log is drawn on, and what gives its ops their meaning: a surface, a node or a layer stack. */
export interface Subject<State = unknown> {
  readonly patcher: Patcher;
  /** A surface that names it in messages. Sharing ends when that is destroyed. */
  readonly anchor: SurfaceState;
  readonly size: Size;
  readonly timeline: Timeline;
  /** What it holds besides texels. A replay sets it after each rewind, to a value that it had then. */
  state: State;
  /** How many bytes of the log's sources may be on the GPU. */
  readonly sourceBytes: number;
  /** None if its state cannot be put in a checkpoint. */
  readonly checkpoints?: Checkpointable<State>;

  /** Lets `work` write to it, unlogged, and with the blends that every peer has. */
  unlocked<Result>(work: () => Result): Result;
  /** Throws if the op is malformed. */
  run(op: LoggedCall, sources: readonly Source[], version?: number): void;
  /** Ends what the last entry's ops have left open. It comes before each entry. */
  endEntry?(): void;
  /** Why this peer cannot draw an entry that others can, if it cannot. */
  obstacle?(ops: readonly LoggedCall[]): PatchError | undefined;
  /**
   * For a subject that holds more than `state` can: whether an op about to run makes all the rest
   * anew. Marks then lie only before such ops, and a replay always runs that op again.
   */
  renews?(op: LoggedCall): boolean;
  /** Gives it back to its owner. */
  release(): void;
}

export interface Checkpointable<State = unknown> {
  /** A state as JSON values, each of which two peers may change apart from the others. */
  describe(state: State): Values;
  /** Takes on the state with that description. */
  restore(values: Values): void;
  /** The surfaces of a state, by names that all peers share. */
  surfacesIn(state: State): ReadonlyMap<string, SurfaceState>;
  /** Whether the surface of that name can never be seen again. */
  isGone(state: State, name: string): boolean;
  /** Lets go of those, once no replay can go back past this state. */
  releaseGone?(state: State): void;
}
