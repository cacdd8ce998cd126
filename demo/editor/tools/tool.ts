import type { Point } from '../common/geometry.ts';
import type { Material } from '../document/material.ts';
import type { Work } from '../document/work.ts';
import type { Vec3 } from '../model/vector.ts';

/** A point of a model. */
export interface Hit {
  readonly material: Material;
  readonly position: Vec3;
  readonly normal: Vec3;
  /** The direction that is up on the screen. */
  readonly up: Vec3;
}

/** Where the pointer is, in texels of the map that is shown. It may lie off that. */
export interface Place extends Point {
  readonly view: 'flat' | 'model';
  /** On an opened model. The plain shapes that show an image give only texels. */
  readonly hit?: Hit | undefined;
}

export interface Sample extends Place {
  /** From 0 to 1. A mouse always presses fully. */
  readonly pressure: number;
  /** Whether no line joins it to the sample before, as when the pointer was off the model in between. */
  readonly detached?: boolean;
  /** Whether it comes from keys, whose steps are straight and show at once. */
  readonly typed?: boolean;
}

/** What a tool does from a press to its release. */
export interface Gesture {
  move?(samples: readonly Sample[]): void;
  /** There is no place if the pointer is released off the model. */
  end?(at: Place | undefined): void;
  cancel?(): void;
}

export type Modifiers = Pick<MouseEvent, 'altKey' | 'shiftKey'>;

/** Starts a gesture, unless the press was all there is to do. */
export type Tool = (work: Work, at: Sample, held: Modifiers) => Gesture | undefined;
