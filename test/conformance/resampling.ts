// What an artist expects of the linear filter: symmetry, the mean, and the right space.

import { assert } from 'chai';
import { assertTexels, noise, reds, solid } from '../support/images.ts';
import { blank, channel, drawn, generate, grey, resized, sum, texelOf } from './drawing.ts';

const mirrored = (it) =>
  generate(it.width, it.height, (x, y) => texelOf(it, it.width - 1 - x, it.height - 1 - y));

/** Pairs of sizes, from and to. */
const SHRINKS = [
  [101, 10],
  [64, 21],
  [37, 36],
  [50, 33],
  [99, 2],
  [17, 1],
  [128, 48],
  [75, 7],
];

export const resampling = {
  async 'both white ends of a shrunk row weigh the same'({ rig }) {
    const row = generate(101, 1, (x) => grey(x % 100 === 0 ? 255 : 0));
    assert.deepEqual(reds((await resized(rig, row, 10, 1)).data), [25, 0, 0, 0, 0, 0, 0, 0, 0, 25]);
  },

  async 'shrinking a mirrored source gives the mirrored result'({ rig }) {
    for (const [from, to] of SHRINKS) {
      const source = noise(from, from + 3, from);
      const result = await resized(rig, source, to, to + 1);
      assertTexels((await resized(rig, mirrored(source), to, to + 1)).data, mirrored(result));
    }
  },

  async 'shrinking keeps the mean, and a flat image flat'({ rig }) {
    for (const [from, to] of SHRINKS) {
      // Thin lines are what a filter that skips texels gets wrong.
      const lines = generate(from, from, (x, y) => grey(x % 7 === 0 || y === from - 1 ? 255 : 0));
      const mean = (it) => sum(channel(it, 0)) / it.width / it.height;
      assert.closeTo(mean(await resized(rig, lines, to, to)), mean(lines), 1, `${from} to ${to}`);
      for (const space of ['stored', 'linear']) {
        const flat = await resized(rig, solid(from, from, [7, 130, 251, 3]), to, to, { space });
        assertTexels(flat.data, solid(to, to, [7, 130, 251, 3]));
      }
    }
  },

  async 'the filter works in the space that is asked for'({ rig }) {
    const stripes = generate(32, 32, (x) => grey(x % 2 ? 255 : 0));
    assertTexels((await resized(rig, stripes, 4, 4)).data, solid(4, 4, grey(128)));
    assertTexels(
      (await resized(rig, stripes, 4, 4, { space: 'linear' })).data,
      solid(4, 4, grey(188)),
    );
    const between = { x: -0.5, filter: 'linear', space: 'linear' };
    assertTexels((await drawn(rig, blank(4, 4), stripes, between)).data, solid(4, 4, grey(188)));
  },

  async 'the linear filter on 32-bit floats is within their tolerance of the unrounded one'({
    rig,
  }) {
    const source = noise(9, 9, 1, 'r32float');
    const [x, y, scale] = [-3.217, -2.731, 2.37];
    const result = await drawn(rig, blank(12, 12, 'r32float'), source, {
      x,
      y,
      scale,
      filter: 'linear',
    });
    const bilinear = (column, row) => {
      const [u, v] = [(column + 0.5 - x) / scale - 0.5, (row + 0.5 - y) / scale - 0.5];
      const tent = (distance) => Math.max(0, 1 - Math.abs(distance));
      return [
        sum([...source.data].map((it, i) => it * tent(u - (i % 9)) * tent(v - Math.floor(i / 9)))),
      ];
    };
    assertTexels(result.data, generate(12, 12, bilinear, 'r32float'), 1e-5);
  },
};
