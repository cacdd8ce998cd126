// The level's geometry, against values worked out from its map.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CELLS, cellAt } from '../../../demo/raycaster/world/level.ts';
import { formatPose, move, parsePose, START } from '../../../demo/raycaster/world/player.ts';
import { beside, cast } from '../../../demo/raycaster/world/rays.ts';
import { assertTexels, image, solid } from '../../support/images.ts';
import { twinScene } from './twin.ts';

const north = (x, y) => cast({ x, y, dx: 0, dy: -1 });
const pose = (x, y, heading = 0, pitch = 0) => ({ x, y, heading, pitch });

describe('a ray', () => {
  test.each([
    ['north', { x: 9.25, y: 8.5, dx: 0, dy: -1 }, { depth: 2.5, u: 0.25, wall: 0 }],
    ['south', { x: 9.25, y: 8.5, dx: 0, dy: 1 }, { depth: 3.5, u: 0.75, wall: 1 }],
    ['east', { x: 9.5, y: 8.25, dx: 1, dy: 0 }, { depth: 4.5, u: 0.25, wall: 4 }],
    ['west', { x: 9.5, y: 8.25, dx: -1, dy: 0 }, { depth: 4.5, u: 0.75, wall: 1 }],
    ['aslant', { x: 9, y: 8, dx: 0.75, dy: -1 }, { depth: 2, u: 0.5, wall: 0 }],
    ['through a grate', { x: 8.5, y: 8, dx: 0, dy: -1 }, { depth: 4, u: 0.5, wall: 2 }],
  ])('%s finds its wall, with u from the left', (_, ray, hit) => {
    expect(cast(ray)).toMatchObject(hit);
  });

  test('has a face beside its own only along a straight wall', () => {
    expect(beside(north(9.9, 7), 1).face).toBe(north(10.5, 7).face);
    expect(beside(north(10.1, 7), -1).face).toBe(north(9.5, 7).face);
    expect(beside(north(10.9, 7), 1)).toBeUndefined();
    expect(beside(north(13.9, 7), 1)).toBeUndefined();
  });
});

describe('the player', () => {
  test('stops at a wall, a grate and a tree, and slides along a wall', () => {
    expect(move(pose(9.5, 8), { forward: 9 })).toEqual(pose(9.5, 6.25));
    expect(move(pose(8.5, 8), { forward: 9 })).toEqual(pose(8.5, 6.25));
    expect(move(pose(11.5, 11.03), { forward: 9 }).y).toBe(9.98);
    const slid = move(pose(9.5, 6.25, 45), { forward: Math.SQRT2 });
    expect([slid.x.toFixed(2), slid.y]).toEqual(['10.50', 6.25]);
  });

  test('always stands in the open, at a place that an address brings back', () => {
    const amount = (most) => fc.double({ min: -most, max: most, noNaN: true });
    const motion = { forward: amount(8), right: amount(8), turn: amount(400), tilt: amount(1) };
    const walk = fc.property(fc.array(fc.record(motion), { minLength: 10 }), (motions) => {
      const end = motions.reduce((from, step) => move(from, step), START);
      expect(cellAt(end.x, end.y)).toMatchObject({ wall: undefined, grate: undefined });
      expect(formatPose(parsePose(formatPose(end)))).toBe(formatPose(end));
    });
    fc.assert(walk, { seed: 1 });
  });

  test('can walk to every empty cell', () => {
    const reached = new Set([cellAt(START.x, START.y)]);
    for (const { x, y } of reached) {
      for (const heading of [0, 90, 180, 270]) {
        const end = move(pose(x + 0.5, y + 0.5, heading), { forward: 1 });
        if (!cellAt(end.x, end.y).sprite) reached.add(cellAt(end.x, end.y));
      }
    }
    const empty = CELLS.filter(
      ({ wall, sprite, grate }) => wall === undefined && !sprite && !grate,
    );
    expect(empty.filter((cell) => !reached.has(cell))).toEqual([]);
  });

  test.each(['9.5', '9.5,5.5', '-3,4', '9.5,1e9', '9.5,8,north', '9.5,8,Infinity'])(
    'has no place at "%s"',
    (text) => expect(parsePose(text)).toBeUndefined(),
  );
});

describe('a spray', () => {
  const [RED, GREEN, BLUE] = [0, 1, 2].map((i) => [0, 0, 0, 255].with(i, 255));
  const BLACK = [0, 0, 0, 255];
  /** A red quarter at the top left, a green one at the top right, and a blue lower half. */
  const flag = image(
    32,
    Array.from({ length: 1024 }, (_, i) => (i >= 512 ? BLUE : i % 32 < 16 ? RED : GREEN)),
  );
  // 1.28 cells from a wall, a frame 160 wide shows a face as 80 × 80 texels, in rows 5 to 84.
  const facing = (x, pitch) => pose(x, 7.28, 0, pitch);
  const scene = twinScene([solid(6, 10, BLACK)]);

  /** The box, as left, top, right and bottom, of the wall's texels with only one channel lit. */
  function boxOf({ width, data }, channel) {
    const [xs, ys] = [[], []];
    for (let i = 0; i < data.length / 4; i++) {
      const lit = [0, 1, 2].filter((c) => data[4 * i + c] > 40);
      if (`${lit}` !== `${channel}` || data[4 * i + ((channel + 1) % 3)] > 15) continue;
      xs.push(i % width);
      ys.push(Math.floor(i / width));
    }
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
  }
  function boxes(x) {
    const frame = scene.frame(facing(x), 160);
    return [0, 1, 2].map((channel) => boxOf(frame, channel));
  }
  const near = (...boxes) => boxes.map((box) => box.map((edge) => expect.closeTo(edge, -0.5)));
  const CENTRED = near([60, 25, 80, 45], [80, 25, 100, 45], [60, 45, 100, 65]);

  test.each([
    ['in the middle of a face', 9.5],
    ['over the right edge of a face', 9.9],
    ['over the left edge of a face', 10.1],
  ])('%s is whole, upright and centred on the crosshair', (_, x) => {
    scene.walls.restore();
    expect(scene.spray(facing(x), flag, 0.5)).toBe(true);
    expect(boxes(x)).toEqual(CENTRED);
  });

  test('goes where the player looks, and nowhere if that is the sky or the floor', () => {
    scene.walls.restore();
    expect(scene.spray(facing(9.5, 0.4), flag, 0.5)).toBe(false);
    expect(scene.spray(facing(9.5, -0.4), flag, 0.5)).toBe(false);
    expect(scene.spray(facing(9.5, 0.125), flag, 0.5)).toBe(true);
    expect(boxes(9.5)[2]).toEqual(near([60, 32, 100, 52])[0]);
  });

  test('ends at a corner, and leaves every other face as it was', () => {
    scene.walls.restore();
    // The face at 10 gets a region between those of two others.
    for (const x of [12.5, 10.5, 13.5]) scene.spray(facing(x), flag, 0.1);
    const others = [facing(13), pose(11.7, 5.5, 270), pose(10.5, 4.7, 180)];
    const before = others.map((from) => scene.frame(from, 160));
    for (const x of [10.1, 10.9]) scene.spray(facing(x, -0.1), flag, 0.3);
    for (const [i, from] of others.entries()) assertTexels(scene.frame(from, 160).data, before[i]);

    scene.walls.restore();
    scene.spray(facing(10.9), flag, 0.5);
    expect(boxes(10.9)[2]).toEqual(near([60, 45, 88, 65])[0]);
  });
});
