// How strokes and filters look, on the reference. Conformance holds the kernels to its bytes.

import * as reference from 'texpatch/reference';
import { expect, test } from 'vitest';
import { assertTexels, image, noise, solid } from '../support/images.ts';

const { blur, createImage, crop, hueSaturation, invert, levels, normalsFromHeights, sharpen } =
  reference;
const RED = [255, 0, 0, 255];

function draw(surface, points, options) {
  const stroke = new reference.Stroke(surface, options);
  for (const [x, y, pressure] of points) stroke.to({ x, y, pressure });
  stroke.end();
  return surface;
}
const clear = (width, height, format) => createImage({ width, height, format });
const texel = (it, x, y) => [...crop(it, { x, y, width: 1, height: 1 }).data];
const alpha = (it, x, y) => texel(it, x, y)[3];
const range = (count) => Array.from({ length: count }, (_, i) => i);
const sum = (values) => values.reduce((total, it) => total + it, 0);
const scrub = (count, x, y, reach) => range(count).map((i) => [x + (i % 2) * reach, y]);

test('coverage builds up by the formula, and a stroke never passes its opacity', () => {
  // Three dabs reach this texel.
  const options = { size: 20, spacing: 0.2, flow: 0.3, color: RED };
  expect(
    alpha(
      draw(
        clear(32, 32),
        [
          [12, 16],
          [20, 16],
        ],
        options,
      ),
      16,
      16,
    ),
  ).toBe(Math.round(255 * (1 - 0.7 ** 3)));
  const scrubbed = draw(clear(32, 32), scrub(30, 8, 16, 16), {
    size: 12,
    opacity: 0.4,
    color: RED,
  });
  expect(Math.max(...scrubbed.data.filter((_, i) => i % 4 === 3))).toBe(102);
  expect(texel(scrubbed, 16, 16)).toEqual([255, 0, 0, 102]);
});

test('a faint flow reaches full strength, and keeps a soft edge', () => {
  const wall = draw(solid(40, 40, [255, 255, 255, 255]), scrub(900, 19, 20, 3), {
    size: 30,
    hardness: 0,
    flow: 0.01,
  });
  const greys = range(20).map((y) => texel(wall, 20, 20 - y)[0]);
  expect(greys[0]).toBe(0);
  expect(greys).toEqual(greys.toSorted((a, b) => a - b));
  expect(new Set(greys).size).toBeGreaterThan(8);
});

test.for([0.5, 1, 2])('a slanted line %d texels wide has even weight, and no stairs', (size) => {
  const line = draw(
    clear(64, 24),
    [
      [2, 5],
      [62, 18],
    ],
    { size },
  );
  const columns = range(50).map((x) => range(24).map((y) => alpha(line, x + 7, y)));
  for (const [i, column] of columns.entries()) {
    expect(sum(column) / 255 / size).toBeGreaterThan(0.92);
    expect(sum(column) / 255 / size).toBeLessThan(1.08);
    const middle = sum(column.map((it, y) => it * (y + 0.5))) / sum(column);
    expect(Math.abs(middle - (5 + ((i + 5.5) * 13) / 60))).toBeLessThan(0.06);
  }
});

test("a click of size 1 at a texel's centre sets just that texel", () => {
  assertTexels(
    draw(clear(3, 3), [[1.5, 1.5]], { size: 1, color: RED }).data,
    image(
      3,
      range(9).map((i) => (i === 4 ? RED : [0, 0, 0, 0])),
    ),
  );
});

test('ten points on a circle give a circle, and with no curve a decagon', () => {
  const points = range(11).map((i) => [
    50 + 40 * Math.cos((i * Math.PI) / 5),
    50 + 40 * Math.sin((i * Math.PI) / 5),
  ]);
  const worst = (curve) => {
    const { data } = draw(clear(100, 100), points, { size: 1, curve });
    const off = (i) =>
      data[4 * i + 3] > 200
        ? Math.abs(Math.hypot((i % 100) - 49.5, Math.floor(i / 100) - 49.5) - 40)
        : 0;
    return Math.max(...range(10_000).map(off));
  };
  expect(worst(true)).toBeLessThan(0.8);
  expect(worst(false)).toBeGreaterThan(1.8);
});

test('dabs lie spacing × size apart, however a line is cut into points', () => {
  for (const xs of [
    [4.5, 60.5],
    [4.5, 5, 23.25, 24, 59, 60.5],
  ]) {
    const dots = draw(
      clear(64, 3),
      xs.map((x) => [x, 1.5]),
      { size: 1, spacing: 7 },
    );
    expect(range(64).filter((x) => alpha(dots, x, 1) > 0)).toEqual(range(9).map((i) => 4 + 7 * i));
  }
});

test('pressure scales the size, or the flow', () => {
  const dab = (options) => draw(clear(32, 32), [[16, 16, 0.5]], { size: 20, ...options });
  const area = (it) => sum(it.data.filter((_, i) => i % 4 === 3)) / 255;
  expect(area(dab({})) / (Math.PI * 25)).toBeCloseTo(1, 1);
  expect(area(dab({ pressureSize: false, pressureFlow: true })) / (Math.PI * 50)).toBeCloseTo(1, 1);
});

test('a tap is as large as its hardest press', () => {
  const tap = draw(
    clear(32, 32),
    [0, 0.3, 1, 0].map((pressure) => [16, 16, pressure]),
    { size: 20 },
  );
  assertTexels(tap.data, draw(clear(32, 32), [[16, 16]], { size: 20 }));
  expect(alpha(tap, 7, 16)).toBe(255);
});

test('a smudge on bytes fades out, as it does on floats', () => {
  const wall = solid(150, 16, [255, 255, 255, 255]);
  reference.fill(wall, RED, { x: 6, y: 0, width: 4, height: 16 });
  draw(
    wall,
    [
      [8, 8],
      [145, 8],
    ],
    { mode: 'smudge', size: 12, hardness: 0, flow: 0.9, spacing: 0.08 },
  );
  expect(texel(wall, 14, 8)[1]).toBeLessThan(200);
  expect(texel(wall, 130, 8)[1]).toBeGreaterThanOrEqual(254);
});

test('the stabiliser flattens a shaky line, and still ends at the pointer', () => {
  const shaky = [
    ...range(28).map((i) => [4 + 2 * i, 10 + (i % 2 ? 2 : -2) * Math.sign(i)]),
    [76.5, 10.5],
  ];
  const rows = (it) =>
    range(20).filter((y) => range(30).some((x) => alpha(it, x + 15, y) > 64)).length;
  const steady = draw(clear(80, 20), shaky, { size: 1, stabilizer: 12 });
  expect([rows(draw(clear(80, 20), shaky, { size: 1 })), rows(steady)]).toEqual([6, 2]);
  expect(alpha(steady, 76, 10)).toBeGreaterThan(220);
});

test('an image tip turns with the path', () => {
  const options = { tip: solid(16, 2, [255], 'r8unorm'), size: 16, spacing: 9, followPath: true };
  const bar = draw(
    clear(32, 32),
    [
      [16, 16],
      [16, 20],
    ],
    options,
  );
  expect([alpha(bar, 16, 9), alpha(bar, 9, 16)]).toEqual([255, 0]);
});

test('jitter depends on the seed alone', () => {
  const spray = (seed) =>
    draw(
      clear(40, 40),
      [
        [5, 20],
        [35, 20],
      ],
      { size: 3, spacing: 1, jitter: { position: 4 }, seed },
    ).data;
  expect(spray(7)).toEqual(spray(7));
  expect(spray(7)).not.toEqual(spray(8));
});

test('symmetry mirrors and turns a stroke, and wrap carries it across the edge', () => {
  const dab = (options) => draw(clear(20, 20), [[3.5, 0.5]], { size: 3, ...options });
  const full = (it, ...places) => places.map(([x, y]) => alpha(it, x, y));
  expect(full(dab({ symmetry: { mirror: 'xy' } }), [16, 0], [3, 19], [16, 19], [19, 3])).toEqual([
    255, 255, 255, 0,
  ]);
  expect(full(dab({ symmetry: { count: 4 } }), [19, 3], [16, 19], [0, 16], [16, 0])).toEqual([
    255, 255, 255, 0,
  ]);
  expect([alpha(dab({ wrap: true }), 3, 19), alpha(dab({}), 3, 19)]).toEqual([255, 0]);
});

test('each mode does what it says under the middle of a hard dab', () => {
  const start = () =>
    image(
      20,
      range(400).map((i) => [10 * (i % 20), 100, 0, 255]),
    );
  const dab = (options, wall = start()) =>
    texel(draw(wall, [[10.5, 10.5]], { size: 8, ...options }), 12, 10);
  expect(dab({ mode: 'erase' })[3]).toBe(0);
  expect(dab({ mode: 'clone', offset: { x: -5, y: 0 } })).toEqual([70, 100, 0, 255]);
  expect(dab({ mode: 'raise', height: 9 })).toEqual([129, 109, 9, 255]);
  expect(dab({ mode: 'lower', height: 110 })).toEqual([10, 0, 0, 255]);
  expect(dab({ mode: 'flatten' })).toEqual([100, 100, 0, 255]);
  expect(dab({ color: RED, channels: 'g' })).toEqual([120, 0, 0, 255]);
  expect(
    texel(
      draw(
        start(),
        [
          [8, 10],
          [11, 10],
        ],
        { mode: 'smudge', size: 10, spacing: 0.3 },
      ),
      12,
      10,
    )[0],
  ).toBe(90);
  const wall = start();
  new reference.History(wall);
  reference.fill(wall, RED);
  expect(dab({ mode: 'original' }, wall)).toEqual([120, 100, 0, 255]);
});

test('smoothing a slope leaves it as it is, and a spike sinks', () => {
  const slope = () =>
    image(
      24,
      range(576).map((i) => [i % 24]),
      'r32float',
    );
  assertTexels(
    draw(slope(), [[12, 12]], { mode: 'smooth', size: 12, radius: 1.5 }).data,
    slope(),
    1e-6,
  );
  const land = clear(24, 24, 'r32float');
  land.data[12 * 24 + 12] = 1;
  expect(texel(draw(land, [[12, 12]], { mode: 'smooth', radius: 1 }), 12, 12)[0]).toBeCloseTo(
    1 / (2 * Math.PI),
    3,
  );
});

test("a blur's radius is the sigma, and clear texels lend it no colour", () => {
  const edge = image(
    41,
    range(41).map((x) => (x < 20 ? [255, 200, 0, 255] : [0, 0, 255, 0])),
  );
  blur(edge, { radius: 3 });
  const bell = range(41).map((i) => Math.exp(-((i - 20) ** 2) / 18));
  for (const x of range(12).map((i) => i + 14)) {
    expect(Math.abs(alpha(edge, x, 0) - (255 * sum(bell.slice(x + 1))) / sum(bell))).toBeLessThan(
      1,
    );
    expect(texel(edge, x, 0).slice(0, 3)).toEqual([255, 200, 0]);
  }
});

test.for([
  ['rgba8unorm', [7, 130, 255, 3]],
  ['rgba8unorm', [9, 8, 7, 0]],
  ['r32float', [-1234.56]],
  ['rgba16float', [0.1, 7, 300, 0.3]],
])('a flat %s surface of %j stays flat, to its edges', ([format, value]) => {
  for (const filter of [blur, sharpen]) {
    const flat = solid(9, 5, value, format);
    filter(flat, { radius: 2.5, space: 'linear' });
    assertTexels(flat.data, solid(9, 5, value, format));
  }
});

test('a filter changes nothing outside its rectangle or its mask, and reads past both', () => {
  const [all, part] = [noise(12, 12), noise(12, 12)];
  const rect = { x: 2, y: 3, width: 8, height: 4 };
  blur(all, { radius: 2 });
  blur(part, { radius: 2, rect, mask: solid(6, 12, [255], 'r8unorm') });
  const expected = noise(12, 12);
  reference.apply(expected, all, { clip: { ...rect, width: 4 } });
  assertTexels(part.data, expected);
});

test('the tone filters give the textbook values, and leave alpha alone', () => {
  const after = (filter, options, value = [200, 100, 50, 77]) => {
    const one = image(1, [value]);
    filter(one, options);
    return [...one.data];
  };
  expect(after(invert)).toEqual([55, 155, 205, 77]);
  expect(after(invert, { channels: 'a' })).toEqual([200, 100, 50, 178]);
  expect(after(levels, { black: 50, white: 150 })).toEqual([255, 128, 0, 77]);
  expect(after(levels, { gamma: 2 })).toEqual([226, 160, 113, 77]);
  expect(after(hueSaturation, {})).toEqual([200, 100, 50, 77]);
  expect(after(hueSaturation, { hue: 120 })).toEqual([50, 200, 100, 77]);
  expect(after(hueSaturation, { saturation: -1 })).toEqual([125, 125, 125, 77]);
  expect(after(hueSaturation, { lightness: -0.5 })).toEqual([100, 50, 25, 77]);
  const step = image(
    8,
    range(8).map((x) => [x < 4 ? 100 : 150]),
    'r8unorm',
  );
  sharpen(step, { amount: 2 });
  expect([...step.data]).toEqual([100, 100, 94, 70, 180, 156, 150, 150]);
});

test('normals lean away from higher ground, with green up or down', () => {
  const normalOf = (height, options) => {
    const normals = clear(3, 3);
    const heights = image(
      3,
      range(9).map((i) => [height(i % 3, Math.floor(i / 3))]),
      'r32float',
    );
    normalsFromHeights(normals, { heights, strength: 10, ...options });
    return texel(normals, 1, 1);
  };
  expect(normalOf(() => 0.3)).toEqual([128, 128, 255, 255]);
  expect(normalOf((x) => x / 10)).toEqual([37, 128, 218, 255]);
  expect(normalOf((_, y) => y / 10)).toEqual([128, 218, 218, 255]);
  expect(normalOf((_, y) => y / 10, { normalFormat: 'dx' })).toEqual([128, 37, 218, 255]);
});
