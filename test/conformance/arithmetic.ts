// The places where a GPU's own rounding could show.

import { assert } from 'chai';
import { createImage } from 'texpatch/reference';
import { assertTexels, image, noise, positions, random } from '../support/images.ts';
import { TOLERANCE } from '../support/rig.ts';
import { BASIC_BLENDS } from './commands.ts';

function generate(width, height, texelAt) {
  const made = createImage({ width, height });
  for (let i = 0; i < width * height; i++)
    made.data.set(texelAt(i % width, Math.floor(i / width)), 4 * i);
  return made;
}

/** Colours s, d for which `over` at these alphas lies exactly between two bytes, or else nearest to that. */
function hardestColours(sourceAlpha, belowAlpha) {
  const above = sourceAlpha * 255;
  const alpha = above + belowAlpha * (255 - sourceAlpha);
  let [best, distance] = [0, Infinity];
  for (let step = 0; step < 256; step++) {
    const off = Math.abs(2 * ((step * above) % alpha) - alpha);
    if (off < distance) [best, distance] = [step, off];
  }
  return [255, 255 - best];
}

const FLOAT_FORMATS = Object.keys(TOLERANCE);

export const arithmetic = {
  async 'over is the exact formula for every pair of alphas, at its hardest colours'({ rig }) {
    const next = random(1);
    const hardest = Array.from({ length: 65536 }, (_, i) => hardestColours(i % 256, i >> 8));
    const side = (which) =>
      generate(256, 256, (x, y) => {
        const colours = hardest[y * 256 + x];
        return [colours[which], colours[1 - which], next() * 256, which ? y : x];
      });
    const [source, below] = [side(0), side(1)];
    let ties = 0;
    const expected = generate(256, 256, (x, y) => {
      const at = 4 * (y * 256 + x);
      if (x === 0) return below.data.subarray(at, at + 4);
      const alpha = x * 255 + y * (255 - x);
      const colour = [0, 1, 2].map(
        (i) => (source.data[at + i] * x * 255 + below.data[at + i] * y * (255 - x)) / alpha,
      );
      ties += colour[0] % 1 === 0.5;
      return [...colour, alpha / 255].map(Math.round);
    });
    assert.isAbove(ties, 100);
    const wall = rig.surface(below);
    wall.apply(rig.source(source), { blend: 'over' });
    assertTexels(wall.cpu.data, expected);
    await wall.check();
  },

  async 'every separable mode of W3C equals the reference for every pair of bytes'({ rig }) {
    const source = rig.source(generate(256, 86, (x) => [x, x, x, 255]));
    const below = generate(256, 86, (_, y) => [y, y + 85, y + 170, 255]);
    for (const blend of BASIC_BLENDS.slice(5)) {
      const wall = rig.surface(below);
      wall.apply(source, { blend });
      await wall.check();
    }
  },

  ...Object.fromEntries(
    FLOAT_FORMATS.map((format) => [
      `${format} is within its tolerance after each patch`,
      async ({ rig }) => {
        const start = noise(70, 40, 1, format);
        const oneChannel = format === 'r32float';
        const bytes = rig.source(noise(50, 30, 2, oneChannel ? 'r8unorm' : 'rgba8unorm'));
        const floats = rig.source(noise(50, 30, 3, format));
        const styles = [
          ...BASIC_BLENDS.filter((blend) => blend !== 'erase' || !oneChannel).map((blend) => ({
            blend,
          })),
          { blend: 'cutout', threshold: 51, opacity: 0.4, tint: [2, 0.5, 1, 1], channels: 'r' },
          { blend: 'over', space: 'linear', rotation: 1, wrap: true },
          { scale: [0.3, 1.7], filter: 'linear' },
        ];
        for (const [i, style] of styles.entries()) {
          for (const source of [bytes, floats]) {
            const wall = rig.surface(start, { mips: i === 0 });
            wall.apply(source, { x: 25, y: -3, ...style });
            await wall
              .check()
              .catch((error) => assert.fail(`${JSON.stringify(style)}: ${error.message}`));
          }
        }
        const screen = rig.surface(start);
        screen.fill(oneChannel ? [-7.5] : [1e4, -2, 0.1, 1], { x: 0, y: 0, width: 9, height: 9 });
        screen.paintStrips({
          sources: [bytes, floats],
          source: [0, 1],
          height: [30, 99],
          u: 0.5,
          shade: 0.3,
        });
        await screen.check();
      },
    ]),
  ),

  ...Object.fromEntries(
    FLOAT_FORMATS.map((format) => [
      `${format} is copied, saved and batched without any change`,
      async ({ rig }) => {
        const wall = rig.surface(noise(70, 70, 1, format));
        const saved = wall.save({ x: 9, y: 9, width: 30, height: 60 });
        wall.applyMany(rig.source(noise(20, 20, 2, format)), positions(30, 70, 70, 1));
        wall.restore(saved);
        await wall.check(0);
      },
    ]),
  ),

  async 'half floats round after every patch, and hold at their largest value'({ rig }) {
    const wall = rig.surface(image(1, [[1, 60000, 0.1, 1]], 'rgba16float'));
    const step = rig.source(image(1, [[2 ** -12, 10000, 0, 1]], 'rgba16float'));
    wall.applyMany(step, new Int32Array(32), { blend: 'add' });
    assert.deepEqual([...(await wall.gpu.read())], [1, 65504, 0.0999755859375, 1]);
    await wall.check(0);
  },
};
