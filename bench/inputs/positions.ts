// Where patches go, as x, y pairs from 0 to `room`. None overhangs, so no contender has to clip.

import { random } from './noise.ts';

export function scatter(count: number, room: number): Int32Array<ArrayBuffer> {
  const next = random(2);
  return new Int32Array(2 * count).map(() => next() * (room + 1));
}

/**
 * Evenly spaced points of a pen that wanders in smooth curves and turns back at the edges. It is
 * generated from a seed, not recorded from a hand.
 */
export function stroke(
  count: number,
  room: number,
  spacing: number,
  start = room / 3,
): Float32Array {
  const next = random(3);
  const bounce = (value: number): number => room - Math.abs(room - (Math.abs(value) % (2 * room)));
  const xy = new Float32Array(2 * count);
  let [x, y, heading, turn] = [start, start, 0.6, 0];
  for (let i = 0; i < count; i++) {
    xy.set([bounce(x), bounce(y)], 2 * i);
    turn = 0.95 * turn + 0.03 * (next() - 0.5);
    heading += turn;
    x += spacing * Math.cos(heading);
    y += spacing * Math.sin(heading);
  }
  return xy;
}

/** Gives the items in turn, for ever. */
export function cycle<Item>(items: readonly Item[]): () => Item {
  let turn = 0;
  return () => items[turn++ % items.length];
}
