import { effect, signal } from '@preact/signals';
import type { Vec3 } from '../model/vector.ts';

export const MAX_NAME = 40;
const NAME_KEY = 'texpatch-name';

/** A place on a material's maps, from 0 to 1, and on the model if the pointer is over that. */
export interface Cursor {
  readonly material: number;
  readonly u: number;
  readonly v: number;
  readonly position?: Vec3 | undefined;
}

export interface Peer {
  readonly id: number;
  readonly name: string;
  readonly cursor?: Cursor | undefined;
}

export const colourOfPeer = ({ id }: Peer): string => `hsl(${id % 360} 85% 72%)`;

/** What others see this user as. The browser remembers it. */
export const ownName = signal(
  localStorage.getItem(NAME_KEY) ?? `Guest ${100 + Math.floor(900 * Math.random())}`,
);

effect(() => localStorage.setItem(NAME_KEY, ownName.value));
