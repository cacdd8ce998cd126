import type { LoggedCall } from '../format.ts';
import type { Entry } from '../log/entry.ts';
import type { Subject } from './subject.ts';

/** In a long replay, only the last entries get a mark each; the rest share one, and a batch. */
const RECENT = 8;
const SPACING = 64;

/** A place that a replay can go back to: where a step of the timeline began. */
export interface Mark {
  /** The number of drawn entries before it. */
  start: number;
  readonly state: unknown;
}

/** The entries that a subject shows on top of its base, which is its start or a checkpoint. */
export class Replay {
  readonly drawn: Entry[] = [];
  /** How many of those are known to be the first of the log. */
  agreed = 0;
  /** The subject's state before any checkpoint. */
  readonly startState: unknown;
  readonly #subject: Subject;
  /** The first is the base, and the last begins the open step. */
  #marks: Mark[];

  constructor(subject: Subject) {
    this.#subject = subject;
    this.startState = subject.state;
    this.#marks = [{ start: 0, state: this.startState }];
  }

  get state(): unknown {
    return this.#subject.state;
  }

  get base(): Mark {
    return this.#marks[0];
  }

  /** The marks that the timeline can go back to, oldest first. */
  get reachable(): Mark[] {
    return this.#marks.slice(-1 - this.#subject.timeline.stepCount);
  }

  /** Where the step that began at a mark is among the timeline's `copiesOf`. None once it is out of reach. */
  stepOf(mark: Mark): number | undefined {
    const index = this.reachable.indexOf(mark);
    return index < 0 ? undefined : index + 1;
  }

  /** The number of drawn entries that can stay if those from `agreed` on are to be `rest`. */
  kept(rest: readonly Entry[]): number {
    const { drawn, agreed } = this;
    let differs = agreed;
    while (differs < drawn.length && drawn[differs] === rest[differs - agreed]) differs++;
    if (differs === drawn.length) return differs;
    const latest = this.#subject.renews ? differs - 1 : differs;
    const index = this.#marks.findLastIndex(({ start }) => start <= latest);
    return this.#reaches(index) ? this.#marks[index].start : 0;
  }

  /** Whether the timeline still has every step since the base. */
  get reachesBase(): boolean {
    return this.#reaches(0);
  }

  /** Takes back the drawn entries from an index that `kept` gave. For 0, it needs `reachesBase`. */
  rewind(start: number): void {
    const index = this.#marks.findLastIndex((mark) => mark.start === start);
    this.#goBack(this.#marks.splice(index + 1).length, this.#marks[index]);
  }

  /** Takes back the checkpoint too, where the timeline can. */
  rewindToStart(): void {
    const state = this.#subject.timeline.keepsStart ? this.startState : this.base.state;
    this.#marks = [{ start: 0, state }];
    this.#goBack(Infinity, this.base);
  }

  /** Comes before the first write of an entry, which `toCome` more will follow at once. */
  begin(entry: Entry, first: LoggedCall | undefined, toCome: number): void {
    const subject = this.#subject;
    const start = this.drawn.length;
    subject.endEntry?.();
    const since = start - (this.#marks.at(-1) as Mark).start;
    const due = since >= (toCome < RECENT ? 1 : SPACING);
    if (due && (!subject.renews || (first && subject.renews(first)))) this.#mark();
    this.drawn.push(entry);
  }

  /** Notes that the subject shows more than a drawn entry holds, so that it is drawn again. */
  spoil(entry: Entry): void {
    const index = this.drawn.lastIndexOf(entry);
    if (index < 0) return;
    this.drawn[index] = { sources: [], ops: [] };
    this.agreed = Math.min(this.agreed, index);
  }

  /** Makes what was written since the last rewind to 0 part of the base. */
  extendBase(): void {
    this.#mark();
    this.rebase(this.#marks.at(-1) as Mark);
  }

  /** Makes a mark the base, and lets go of the entries before it. */
  rebase(mark: Mark): void {
    const { start } = mark;
    this.#subject.timeline.forget((this.stepOf(mark) ?? 1) - 1);
    this.#marks = this.#marks.slice(this.#marks.indexOf(mark));
    for (const later of this.#marks) later.start -= start;
    this.drawn.splice(0, start);
    this.agreed = 0;
  }

  markAt(start: number): Mark | undefined {
    return this.#marks.find((mark) => mark.start === start);
  }

  #reaches(index: number): boolean {
    return index >= 0 && this.#marks.length - 1 - index <= this.#subject.timeline.stepCount;
  }

  #mark(): void {
    this.#subject.timeline.endStep();
    this.#marks.push({ start: this.drawn.length, state: this.#subject.state });
  }

  #goBack(steps: number, { start, state }: Mark): void {
    this.#subject.endEntry?.();
    this.#subject.timeline.rewind(steps);
    this.#subject.state = state;
    this.drawn.length = start;
    this.agreed = Math.min(this.agreed, start);
  }
}
