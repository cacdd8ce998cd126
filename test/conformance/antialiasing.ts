// Antialiased edges: their colour, and the total alpha that they keep.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { noise, random, solid } from '../support/images.ts';
import { blank, channel, drawn, generate, sum, YELLOW } from './drawing.ts';

/** A round dab that fills its square, with smooth edges. */
const disc = (side) =>
  generate(side, side, (x, y) => {
    const inside = side / 2 - Math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2) + 0.5;
    return [255, 200, 0, Math.round(255 * Math.min(Math.max(inside, 0), 1))];
  });

export const antialiasing = {
  async 'an antialiased square has partly covered texels in its own colour, whatever the blend'({
    rig,
  }) {
    for (const blend of ['replace', 'cutout', 'over', 'multiply']) {
      const options = { x: 4, y: 4, rotation: Math.PI / 9, antialias: true, blend };
      const result = await drawn(rig, blank(16, 16), solid(8, 8, YELLOW), options);
      const alphas = channel(result, 3);
      assert.closeTo(alphas.filter((it) => it > 0 && it < 255).length, 40, 4);
      assert.closeTo(sum(alphas), 64 * 255, 64);
      assert.sameMembers([...new Set(channel(result, 1))], [0, 200]);
    }
  },

  async 'an antialiased patch keeps its total alpha within 3%, at any place, size and angle'({
    rig,
  }) {
    const next = random(5);
    const shapes = [disc(64), disc(9), solid(1, 1, YELLOW), solid(33, 33, YELLOW), noise(5, 5)];
    const sizes = [
      [1, 1],
      [1.5, 1.5],
      [2.2, 2.2],
      [1, 20],
      [4.7, 3],
      [11.9, 11.9],
      [12, 13.3],
    ];
    for (const shape of shapes) {
      const wall = rig.surface(blank(24 * 4, 24 * sizes.length));
      const source = rig.source(shape);
      const cells = sizes.flatMap((size, row) =>
        [0, 0, Math.PI / 4, 6 * next()].map((rotation, column) => ({
          size,
          rotation,
          x: 24 * column,
          y: 24 * row,
        })),
      );
      for (const { size, rotation, x, y } of cells) {
        const scale = size.map((side) => side / shape.width);
        wall.apply(source, {
          x: x + 11.5 + next(),
          y: y + 11.5 + next(),
          origin: 'center',
          scale,
          rotation,
          antialias: true,
          blend: 'over',
        });
      }
      await wall.check();
      const meanAlpha = sum(channel(shape, 3)) / shape.width ** 2;
      for (const { size, rotation, x, y } of cells) {
        const total = sum(channel(reference.crop(wall.cpu, { x, y, width: 24, height: 24 }), 3));
        assert.closeTo(
          total / (size[0] * size[1] * meanAlpha),
          1,
          0.03,
          `${shape.width} to ${size} at ${rotation}`,
        );
      }
    }
  },

  async 'an antialiased edge fades to what is below on a format without alpha'({ rig }) {
    const white = solid(2, 1, [255], 'r8unorm');
    const result = await drawn(rig, solid(4, 1, [55], 'r8unorm'), white, {
      x: 0.75,
      antialias: true,
    });
    assert.deepEqual([...result.data], [105, 255, 205, 55]);
  },
};
