import type { Point } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { unlocked } from './settings.ts';

/** A position of the pointer, in texels. It may lie off the texture. */
export interface Sample extends Point {
  /** From 0 to 1. A mouse always presses fully. */
  readonly pressure: number;
  /** Whether no line joins it to the sample before, as across a seam of a model. */
  readonly detached?: boolean;
  /** Whether it comes from keys, whose steps are straight and show at once. */
  readonly typed?: boolean;
}

/** What a tool does from a press to its release. */
export interface Gesture {
  move?(samples: readonly Sample[]): void;
  end?(at: Point): void;
  cancel?(): void;
}

/** Starts a gesture, unless the press was all there is to do. `alternate` is true with Alt held. */
export type Tool = (work: Work, at: Sample, alternate: boolean) => Gesture | undefined;

/** Whether any of these channels may be written. If none may, the user is told. */
export function mayWrite(channels: string): boolean {
  if ([...channels].some((channel) => unlocked.peek().includes(channel))) return true;
  const title = channels === 'a' ? 'Alpha is locked' : 'Every channel is locked';
  notify({ tone: 'hint', title, detail: 'Unlock it under Channels to use this tool.' });
  return false;
}
