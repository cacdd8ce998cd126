// Sources on surfaces of other formats, `alpha: 'data'`, and `write`.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { stateOf } from '../../src/api/editable.ts';
import { assertTexels, image, noise, solid } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { BLENDS, COLOUR_BLENDS } from './commands.ts';
import { blank, channel, drawn, forEachTwin, generate, shownOn } from './drawing.ts';

const TINT = [250, 99, 7, 180];
/** Each way of sampling. The last two halve the source first. */
const PLACEMENTS = [
  {},
  { x: 3.3, scale: 1.3, filter: 'linear' },
  { x: 9, rotation: 1, scale: 0.6, antialias: true },
  { x: 2, y: 3, scale: [0.2, 0.3], filter: 'linear' },
  { x: 12, y: 3, scale: 0.2, filter: 'linear', space: 'linear' },
];

const asData = (it) => ({ ...it, alpha: 'data' });
/** An image with each texel of another replaced. */
const mapped = ({ width, height, data }, convert, format) => {
  const size = data.length / (width * height);
  const texelAt = (x, y) => [...data.slice(size * (y * width + x), size * (y * width + x + 1))];
  return generate(width, height, (x, y) => convert(texelAt(x, y)), format);
};

/** Draws a patch for each set of options in one batch, and holds the result to the reference. */
async function drawnAll(rig, below, source, styles) {
  const [wall, decal] = [rig.surface(below), rig.source(source)];
  for (const style of styles) wall.apply(decal, style);
  await wall.check();
  return { ...below, data: await wall.gpu.read() };
}

export const mixing = {
  async "as: 'coverage' equals a white source, and as: 'gray' an opaque grey one"({ rig }) {
    const [below, glyph] = [noise(24, 12), noise(16, 12, 2, 'r8unorm')];
    for (const [as, convert] of [
      ['coverage', ([value]) => [255, 255, 255, value]],
      ['gray', ([value]) => [value, value, value, 255]],
    ]) {
      const styles = PLACEMENTS.flatMap((it) => [
        { ...it, tint: TINT, blend: 'over' },
        { ...it, y: 7, channels: 'rga' },
      ]);
      assertTexels(
        (
          await drawnAll(
            rig,
            below,
            glyph,
            styles.map((it) => ({ ...it, as })),
          )
        ).data,
        await drawnAll(rig, below, mapped(glyph, convert), styles),
      );
    }
  },

  async 'on fewer channels a source is laid on an opaque surface, but replaces with its first'({
    rig,
  }) {
    const decal = noise(16, 12, 2);
    const blends = BLENDS.filter((it) => ![...COLOUR_BLENDS, 'replace', 'erase'].includes(it));
    for (const [format, count] of [
      ['r8unorm', 1],
      ['rg8unorm', 2],
    ]) {
      const first = (texel) => texel.slice(0, count);
      const below = noise(24, 12, 1, format);
      const opaque = mapped(below, ([r, g = 0]) => [r, g, 0, 255]);
      // The two blends that test alpha store it, so they come last, and side by side.
      const styles = [
        ...blends.slice(2).map((blend, x) => ({ x, blend, opacity: 0.3, tint: TINT })),
        ...PLACEMENTS.map((it) => ({ ...it, blend: 'over' })),
        { x: -8, blend: 'cutout' },
        { x: 16, blend: 'threshold', threshold: 99 },
      ];
      assertTexels(
        (await drawnAll(rig, below, decal, styles)).data,
        mapped(await drawnAll(rig, opaque, decal, styles), first, format),
      );
      const replaced = await drawn(rig, blank(16, 12, format), decal);
      assertTexels(replaced.data, mapped(decal, first, format));
    }
  },

  async 'a soft brush raises a height map by its coverage'({ rig }) {
    const ground = solid(3, 1, [40], 'r32float');
    const soft = image(
      3,
      [0, 51, 255].map((alpha) => [255, 255, 255, alpha]),
    );
    const coverage = image(3, [0, 51, 255], 'r8unorm');
    const tint = [10, 0, 0, 1];
    for (const [source, options, heights] of [
      [soft, { blend: 'add', tint }, [40, 42, 50]],
      [soft, { blend: 'over', tint }, [40, 34, 10]],
      [coverage, { blend: 'subtract', tint, as: 'coverage' }, [40, 38, 30]],
      [coverage, { tint: [10], as: 'coverage' }, [40, 34, 10]],
    ]) {
      const { data } = await drawn(rig, ground, source, options);
      assertTexels(data, image(3, heights, 'r32float'), 1e-5);
    }
  },

  async 'a float source on 8 bits is clamped and rounded'({ rig }) {
    const values = [-1, 0.001, 0.002, 0.25, 0.999, 1, 7, 1e4];
    const bytes = image(2, [
      [0, 0, 1, 64],
      [255, 255, 255, 255],
    ]);
    for (const format of ['rgba32float', 'rgba16float']) {
      const source = image(2, [values.slice(0, 4), values.slice(4)], format);
      assertTexels((await drawn(rig, noise(2, 1), source)).data, bytes);
      const over = { blend: 'over', tint: TINT, channels: 'rga' };
      assertTexels(
        (await drawn(rig, noise(2, 1), source, over)).data,
        await drawn(rig, noise(2, 1), bytes, over),
      );
    }
    const heights = await drawn(rig, blank(8, 1, 'r8unorm'), image(8, values, 'r32float'));
    assert.deepEqual([...heights.data], [...bytes.data]);
  },

  async 'each channel of data is blended as a surface of one channel is'({ rig }) {
    const [below, decal] = [noise(24, 12), noise(16, 12, 2)];
    const mask = rig.source(noise(20, 12, 3, 'r8unorm'));
    const blends = BLENDS.filter((it) => ![...COLOUR_BLENDS, 'erase'].includes(it));
    const styles = [
      ...blends.map((blend, x) => ({ x: x - 8, blend, opacity: 0.4 })),
      ...PLACEMENTS.filter(({ space }) => !space).map((it) => ({ ...it, mask })),
      { blend: 'multiply', space: 'linear', opacity: 0.5 },
    ];
    const glyph = noise(16, 12, 2, 'r8unorm');
    const covering = styles.map((it) => ({ ...it, as: 'coverage' }));
    for (const [source, all] of [
      [decal, styles],
      [glyph, covering],
    ]) {
      const tinted = (tint) => all.map((it) => ({ ...it, tint }));
      const together = await drawnAll(rig, asData(below), source, tinted(TINT));
      for (const i of [0, 3]) {
        const only = (it) => (it === glyph ? it : mapped(it, (texel) => [texel[i]], 'r8unorm'));
        const alone = await drawnAll(rig, only(below), only(source), tinted([TINT[i]]));
        assert.deepEqual(channel(together, i), [...alone.data], `channel ${i}`);
      }
    }
  },

  ...forEachTwin('keeps splat weights under a fourth weight of 0', async ({ rig }, make) => {
    const splat = make(asData(solid(70, 2, [255, 0, 0, 0])), {
      mips: { levels: 2, filter: 'alpha' },
    });
    assert.isFalse(stateOf(splat.gpu).format.hasAlpha);
    splat.fill(
      [0, 0, 0, 255],
      { x: 0, y: 0, width: 70, height: 1 },
      { blend: 'over', opacity: 0.4 },
    );
    splat.apply(rig.source(solid(2, 2, [0, 255, 0, 0])), { x: 2, blend: 'over' });
    splat.paintStrips([
      { x: 69, height: 2, source: rig.source(solid(1, 1, [1, 2, 3, 0])), u: 0, blend: 'cutout' },
    ]);
    await splat.check();
    const corner = (level) => splat.gpu.read({ level, rect: { x: 0, y: 0, width: 3, height: 1 } });
    assert.deepEqual([...(await corner(0))], [153, 0, 0, 102, 153, 0, 0, 102, 0, 255, 0, 0]);
    assert.deepEqual([...(await corner(1))], [204, 0, 0, 51, 0, 255, 0, 0, 204, 0, 0, 51]);
  }),

  async 'a fill of zeros that blends to more than zeros makes its pages'({ rig }) {
    const map = rig.paged(asData({ width: 70, height: 2 }));
    map.fill([0, 0, 0, 0], undefined, { blend: 'normal-map' });
    assert.isTrue(map.cpu.data.some(Boolean));
    await map.check();
  },

  "alpha is an option of a surface, unless it is a decoder's flag"({ patcher }) {
    const alphaOf = (...args) =>
      stateOf(patcher.createSurface(...args)).format.hasAlpha ? 'straight' : 'data';
    const size = { width: 1, height: 1 };
    assert.strictEqual(alphaOf(size), 'straight');
    assert.strictEqual(alphaOf(asData(size), { alpha: 'straight' }), 'straight');
    assert.strictEqual(alphaOf({ ...noise(1, 1), alpha: true }), 'straight');
    assert.strictEqual(alphaOf({ ...noise(1, 1), alpha: false }, { alpha: 'data' }), 'data');
    refuses(() => alphaOf({ ...size, alpha: true }), 'invalid-argument', /'straight', 'data'/);
    refuses(() => alphaOf({ ...noise(1, 1), alpha: 'date' }), 'invalid-argument', /'data'/);
    refuses(() => alphaOf(noise(1, 1), { alpha: true }), 'invalid-argument', /'data'/);
  },

  ...forEachTwin('is written in order with other commands', async ({ rig }, make) => {
    for (const format of ['bgra8unorm', 'r8unorm']) {
      const wall = make(noise(80, 9, 1, format), { mips: { levels: 2 } });
      const history = new History(wall.gpu);
      const data = noise(9, 5, 2, format).data;
      for (const x of [56, 60]) {
        wall.fill([1, 2, 3, 4], { x, y: 0, width: 5, height: 5 });
        wall.gpu.write({ width: 9, height: 5, data }, { x, y: 2 });
        reference.apply(wall.cpu, { width: 9, height: 5, format, data }, { x, y: 2 });
        data.reverse();
      }
      wall.gpu.write(noise(4, 4, 3));
      reference.apply(wall.cpu, noise(4, 4, 3));
      wall.gpu.write(noise(0, 4));
      refuses(() => wall.gpu.write(noise(4, 4), { x: '1' }), 'invalid-argument', /^x/);
      await wall.check();
      history.undo();
      assertTexels(await shownOn(rig, wall.gpu), noise(80, 9, 1, format));
    }
  }),

  'a steady frame of writes creates nothing'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(64, 64)).gpu;
    const frame = () => {
      for (let i = 0; i < 20; i++) wall.write(noise(16, 16), { x: i });
      patcher.submit();
    };
    frame();
    frame();
    assert.strictEqual(meter.during(frame).created, 0);
  },

  async 'what has no meaning on a format is refused, beside what has'({ rig }) {
    const [one, two, four] = ['r8unorm', 'rg8unorm', 'rgba8unorm'].map((it) =>
      rig.surface(noise(4, 4, 1, it)),
    );
    const data = rig.surface(asData(noise(4, 4)));
    for (const [wall, source, options, code, words, mended] of [
      [four, one, {}, 'format-mismatch', /as: 'gray' or 'coverage'/, [one, { as: 'gray' }]],
      [two, one, {}, 'format-mismatch', /as: 'gray'/, [one, { as: 'coverage' }]],
      [four, two, {}, 'format-mismatch', /Create the source as rgba8unorm\.$/, [data, {}]],
      [four, data, { as: 'gray' }, 'invalid-argument', /^as .*rgba8unorm/, [data, {}]],
      [four, one, { as: 'grey' }, 'invalid-argument', /'gray'/, [one, { as: 'gray' }]],
      [data, four, { blend: 'erase' }, 'invalid-argument', /no alpha/, [four, { blend: 'over' }]],
      [one, four, { blend: 'erase' }, 'invalid-argument', /no alpha/, [two, {}]],
      ...COLOUR_BLENDS.map((blend) => [
        two,
        four,
        { blend },
        'invalid-argument',
        /no blue/,
        [four, { blend: 'atop' }],
      ]),
    ]) {
      refuses(() => wall.gpu.apply(source.gpu, options), code, words);
      wall.apply(...mended);
    }
    const strip = { x: 0, height: 4, u: 0 };
    refuses(() => one.gpu.paintStrips([{ ...strip, source: four.gpu }]), 'format-mismatch');
    for (const wall of [one, two, four, data]) await wall.check();
  },
};
