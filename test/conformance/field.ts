// Mistakes that users of other tools have met, each with its literal result. These run on the GPU and
// on the reference alike, so they also pin the reference itself.

import { assert } from 'chai';
import { image, numbered, reds, solid } from '../support/images.ts';

const count = (length, from = 0) => Array.from({ length }, (_, i) => from + i);
const SIXTEEN = numbered(4, count(16, 1));
const blank = (width, height, format) => solid(width, height, [0, 0, 0, 0], format);

async function expectTexels(twin, expected, pick = (data) => [...data]) {
  assert.deepEqual(pick(twin.cpu.data), expected, 'in the reference');
  await twin.check();
}
const expectReds = (twin, expected) => expectTexels(twin, expected, reds);

const GREY = [128, 128, 128, 255];
const [S, D] = [
  [200, 64, 0, 255],
  [100, 192, 51, 255],
];

/** Source, destination, options and result. The modes' results are the W3C formulas, rounded. */
const ONE_TEXEL = [
  [[255, 0, 0, 128], [0, 0, 255, 255], { blend: 'over' }, [128, 0, 127, 255]],
  [[255, 0, 0, 128], [0, 0, 255, 128], { blend: 'over' }, [170, 0, 85, 192]],
  [[9, 9, 9, 0], [1, 2, 3, 0], { blend: 'over' }, [1, 2, 3, 0]],
  [[200, 100, 50, 1], [1, 2, 3, 0], { blend: 'over' }, [200, 100, 50, 1]],
  [[255, 0, 0, 0], D, {}, [255, 0, 0, 0]],
  [[10, 20, 30, 200], [1, 2, 3, 4], { blend: 'threshold', threshold: 200 }, [1, 2, 3, 200]],
  [[10, 20, 30, 200], [1, 2, 3, 4], { blend: 'threshold', threshold: 201 }, [10, 20, 30, 200]],
  [[10, 20, 30, 254], [1, 2, 3, 4], { blend: 'threshold' }, [10, 20, 30, 254]],
  [[10, 20, 30, 0], [1, 2, 3, 4], { blend: 'threshold', threshold: 0 }, [1, 2, 3, 0]],
  [[10, 20, 30, 128], D, { blend: 'cutout' }, [10, 20, 30, 128]],
  [[10, 20, 30, 127], D, { blend: 'cutout' }, D],
  [[1, 1, 1, 51], D, { blend: 'erase' }, [100, 192, 51, 204]],
  [S, D, { blend: 'add' }, [255, 255, 51, 255]],
  [S, D, { blend: 'multiply' }, [78, 48, 0, 255]],
  [S, D, { blend: 'screen' }, [222, 208, 51, 255]],
  [S, D, { blend: 'overlay' }, [157, 161, 0, 255]],
  [S, D, { blend: 'darken' }, [100, 64, 0, 255]],
  [S, D, { blend: 'lighten' }, [200, 192, 51, 255]],
  [S, D, { blend: 'color-dodge' }, [255, 255, 51, 255]],
  [S, D, { blend: 'color-burn' }, [57, 4, 0, 255]],
  [S, D, { blend: 'hard-light' }, [188, 96, 0, 255]],
  [S, D, { blend: 'soft-light' }, [134, 168, 10, 255]],
  [S, D, { blend: 'difference' }, [100, 128, 51, 255]],
  [S, D, { blend: 'exclusion' }, [143, 160, 51, 255]],
  [S, [9, 9, 9, 0], { blend: 'multiply' }, S],
  [S, D, { blend: 'over', opacity: 0.25 }, [125, 160, 38, 255]],
  [S, D, { channels: 'gr' }, [200, 64, 51, 255]],
  [S, D, { tint: GREY }, [100, 32, 0, 255]],
  [[255, 255, 255, 128], [0, 0, 0, 255], { blend: 'over', space: 'linear' }, [188, 188, 188, 255]],
];

/** Surface rows, source rows, the strip, and the source row of each surface row from 1, or 0 for none. */
const STRIPS = [
  [8, 4, { height: 3 }, [0, 0, 1, 2, 3, 0, 0, 0]],
  [8, 4, { height: 9 }, [1, 1, 1, 2, 2, 3, 3, 4]],
  [8, 4, { height: 16.9 }, [2, 2, 2, 2, 3, 3, 3, 3]],
  [8, 4, { height: 4, offset: 3 }, [0, 0, 0, 0, 0, 1, 2, 3]],
  [2, 64, { height: 2e9 }, [32, 33]],
  [2, 64, { height: 98 }, [32, 33]],
  [2, 64, { height: Infinity }, [32, 32]],
  [2, 64, { height: -1 }, [0, 0]],
  [1, 200, { height: 2 ** 31 - 1, shade: 0.5 }, [50]],
];

export const field = {
  async 'a negative position clips, and frozen options serve twice'({ rig }) {
    const wall = rig.surface(blank(4, 4));
    const options = Object.freeze({ x: -2, y: -1 });
    for (const _ of [0, 1]) wall.apply(rig.source(SIXTEEN), options);
    await expectReds(wall, [7, 8, 0, 0, 11, 12, 0, 0, 15, 16, 0, 0, 0, 0, 0, 0]);
  },

  async 'patches at and past the far edge leave the rest of the batch alone'({ rig }) {
    const wall = rig.surface(blank(8, 8));
    const far = 2 ** 31 - 1;
    wall.applyMany(rig.source(SIXTEEN), Int32Array.of(6, 6, 8, 8, far, 0, 65536, 0, -3, -3));
    const from = { x: -2, y: -2, width: 6, height: 6 };
    wall.applyMany(rig.source(SIXTEEN), Int32Array.of(far, far, -far, 0), { from });
    wall.applyMany(rig.source(SIXTEEN), Float32Array.of(2 ** 32, 0, 0, -(2 ** 32), 1e30, 1e30));
    wall.apply(rig.source(SIXTEEN), { x: 1e300, y: -1e300 });
    await expectReds(wall, Object.assign(count(64).fill(0), { 0: 16, 54: 1, 55: 2, 62: 5, 63: 6 }));
  },

  async 'fractions take the texel under the centre, and from may overhang'({ rig }) {
    const wall = rig.surface(blank(4, 3));
    const row = rig.source(numbered(2, [1, 2]));
    wall.apply(row, { x: 0.5 });
    wall.apply(row, { x: 0.51, y: 1 });
    wall.apply(row, { y: 2, from: { x: -2, y: 0, width: 3, height: 9 } });
    await expectReds(wall, [1, 2, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0]);
  },

  async 'flips, quarter turns and wrapping move texels whole'({ rig }) {
    const square = rig.source(numbered(2, [1, 2, 3, 4]));
    for (const [options, expected] of [
      [{ scale: [-1, 1] }, [2, 1, 4, 3]],
      [{ rotation: Math.PI / 2 }, [3, 1, 4, 2]],
      [{ x: -1, y: 5, wrap: true }, [4, 3, 2, 1]],
      [{ x: -1, scale: 2 }, [1, 2, 1, 2]],
    ]) {
      const wall = rig.surface(blank(2, 2));
      wall.apply(square, options);
      await expectReds(wall, expected);
    }
  },

  async 'a surface is read as it was before the call'({ rig }) {
    for (const [width, height, shift] of [
      [4, 1, { x: 1 }],
      [1, 200, { y: 1 }],
      [200, 1, { x: 1 }],
    ]) {
      const wall = rig.surface(numbered(width, count(width * height, 1)));
      wall.apply(wall, shift);
      await expectReds(wall, [1, ...count(width * height - 1, 1)]);
    }
  },

  ...Object.fromEntries(
    ONE_TEXEL.map(([s, d, options, expected]) => [
      `${s} on ${d} with ${JSON.stringify(options)}`,
      ({ rig }) => {
        const wall = rig.surface(image(1, [d]));
        wall.apply(rig.source(image(1, [s])), options);
        return expectTexels(wall, expected);
      },
    ]),
  ),

  async 'of 10,000 tiny patches the last wins, in a few dispatches'({ rig, patcher, meter }) {
    const wall = rig.surface(blank(3, 1));
    const dots = count(7, 1).map((red) => rig.source(numbered(1, [red])));
    for (let i = 0; i < 10_000; i++) wall.apply(dots[i % 7], { x: i % 3 });
    assert.isAtMost(meter.during(() => patcher.submit()).dispatches, 6);
    await expectReds(wall, [4, 2, 3]);
  },

  async 'mips follow a patch'({ rig }) {
    const wall = rig.surface(solid(4, 4, [0, 0, 0, 255]), { mips: true });
    wall.apply(rig.source(solid(2, 2, [255, 255, 255, 255])));
    assert.deepEqual(reds(await wall.gpu.read({ level: 1 })), [255, 0, 0, 0]);
    assert.deepEqual([...(await wall.gpu.read({ level: 2 }))], [64, 64, 64, 255]);
    await wall.check();
  },

  async 'sRGB keeps all 256 values, and its mips are in linear light'({ rig }) {
    const wall = rig.surface(blank(256, 1, 'rgba8unorm-srgb'));
    wall.apply(rig.source(numbered(256, count(256))));
    await expectReds(wall, count(256));
    const pair = rig.surface(
      { ...numbered(2, [0, 255]), format: 'rgba8unorm-srgb' },
      { mips: true },
    );
    assert.deepEqual(reds(await pair.gpu.read({ level: 1 })), [188]);
    await pair.check();
  },

  async 'the linear filter takes nothing from outside from, or from clear texels'({ rig }) {
    const BLUE = [0, 0, 255, 255];
    const wall = rig.surface(blank(4, 4));
    const from = { x: 1, y: 0, width: 1, height: 1 };
    wall.apply(rig.source(image(2, [[255, 0, 0, 255], BLUE])), {
      from,
      scale: 4,
      filter: 'linear',
    });
    await expectTexels(wall, [...solid(4, 4, BLUE).data]);
    const edge = rig.surface(blank(4, 1));
    edge.apply(
      rig.source(
        image(2, [
          [255, 0, 0, 255],
          [0, 0, 0, 0],
        ]),
      ),
      { scale: 2, filter: 'linear' },
    );
    await expectTexels(edge, [255, 0, 0, 255, 255, 0, 0, 191, 255, 0, 0, 64, 0, 0, 0, 0]);
  },

  async 'thin lines on 512² do not alias at 32²'({ rig }) {
    const lines = numbered(
      512,
      count(512 * 512).map((i) => (i % 16 === 3 ? 240 : 0)),
    );
    const wall = rig.surface(blank(32, 32));
    wall.apply(rig.source(lines), { scale: 1 / 16, filter: 'linear' });
    await expectReds(wall, count(1024).fill(15));
  },

  async 'faint strokes add up on floats'({ rig }) {
    const wall = rig.surface(image(1, [[0, 0, 0, 1]], 'rgba32float'));
    const white = rig.source(image(1, [[255, 255, 255, 255]]));
    wall.applyMany(white, new Int32Array(200), { blend: 'over', opacity: 0.001 });
    assert.closeTo(wall.cpu.data[0], 0.0952, 1e-4);
    await wall.check();
  },

  ...Object.fromEntries(
    STRIPS.map(([rows, sourceRows, strip, expected]) => [
      `a strip of ${Object.values(strip)} from ${sourceRows} rows on ${rows}`,
      ({ rig }) => {
        const screen = rig.surface(blank(1, rows));
        const source = rig.source(numbered(1, count(sourceRows, 1)));
        screen.paintStrips([{ x: 0, u: 0, source, ...strip }]);
        return expectReds(screen, expected);
      },
    ]),
  ),

  async "a strip's u repeats"({ rig }) {
    const screen = rig.surface(blank(3, 1));
    const sources = [rig.source(numbered(64, count(64)))];
    screen.paintStrips({ sources, height: [1, 1, 1], u: Float64Array.of(-0.25, 1, -1e-20) });
    await expectReds(screen, [48, 0, 63]);
  },
};
