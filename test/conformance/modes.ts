// The blends from `subtract` on. All of a case's patches share a batch, and so the general kernel.

import { assert } from 'chai';
import { assertTexels, noise, solid } from '../support/images.ts';
import { TOLERANCE } from '../support/rig.ts';
import { FURTHER_BLENDS } from './commands.ts';
import { channel, generate, texelOf } from './drawing.ts';
import { blendTexel } from './oracle.ts';

const SIDE = 16;
const FLAT = [128, 128, 255, 255];

/** Applies each square of a source with its own options, and gives the texels. */
async function drawSquares(rig, below, source, styles) {
  const [wall, decal] = [rig.surface(below), rig.source(source)];
  for (const [i, style] of styles.entries()) {
    const y = SIDE * i;
    wall.apply(decal, { ...style, y, from: { x: 0, y, width: SIDE, height: SIDE } });
  }
  await wall.check();
  return { ...below, data: await wall.gpu.read() };
}

/** Unit vectors that lean by up to 60°, stored from 0 to `full`. */
const normals = (height, turn, format) =>
  generate(
    SIDE,
    height,
    (x, y) => {
      const [lean, angle] = [x / 15, turn * y];
      const vector = [
        Math.sin(lean) * Math.cos(angle),
        Math.sin(lean) * Math.sin(angle),
        Math.cos(lean),
        1,
      ];
      return vector.map((it) => (format ? (it + 1) / 2 : Math.round(127.5 * (it + 1))));
    },
    format,
  );

/** The largest error of alpha and of colour times alpha, in the format's units. */
async function largestError(rig, below, source, styles) {
  const full = below.format in TOLERANCE ? 1 : 255;
  const result = await drawSquares(rig, below, source, styles);
  const unit = (image, x, y) => texelOf(image, x, y).map((it) => it / full);
  let largest = 0;
  for (let y = 0; y < below.height; y++) {
    for (let x = 0; x < SIDE; x++) {
      const style = { ...styles[Math.floor(y / SIDE)], bytes: full === 255 };
      const truth = blendTexel(unit(source, x, y), unit(below, x, y), style);
      for (const [i, value] of texelOf(result, x, y).entries()) {
        const error = Math.abs(value - full * truth[i]) * (i < 3 ? truth[3] : 1);
        largest = Math.max(largest, error);
      }
    }
  }
  return largest;
}

export const modes = {
  ...Object.fromEntries(
    ['rgba8unorm', 'rgba32float'].map((format) => [
      `on ${format} they are within their stated error of the oracle`,
      async ({ rig }) => {
        const float = format in TOLERANCE;
        const bound = float ? TOLERANCE[format] : 0.52;
        const styles = FURTHER_BLENDS.filter((it) => it !== 'normal-map').flatMap((blend) => [
          { blend },
          { blend, opacity: 0.6 },
        ]);
        const [below, source] = [1, 2].map((it) => noise(SIDE, SIDE * styles.length, it, format));
        assert.isAtMost(await largestError(rig, below, source, styles), bound);

        const details = [1, 0.6].map((opacity) => ({
          blend: 'normal-map',
          opacity,
          channels: 'rgb',
        }));
        const [base, detail] = [0.4, 1.1].map((it) =>
          normals(2 * SIDE, it, float ? format : undefined),
        );
        assert.isAtMost(await largestError(rig, base, detail, details), bound);
      },
    ]),
  ),

  async 'a flat detail normal changes nothing, not even a fourth channel of data'({ rig }) {
    const base = normals(SIDE, 0.4);
    const packed = {
      ...base,
      alpha: 'data',
      data: base.data.map((it, i) => (i % 4 === 3 ? i : it)),
    };
    for (const below of [base, packed]) {
      const style = { blend: 'normal-map', channels: below === base ? 'rgb' : undefined };
      const result = await drawSquares(rig, below, solid(SIDE, SIDE, FLAT), [style]);
      assertTexels(result.data, below);
    }
  },

  async 'atop keeps alpha, and a clear texel altogether'({ rig }) {
    const below = noise(SIDE, 2 * SIDE);
    const styles = [{ blend: 'atop' }, { blend: 'atop', space: 'linear' }];
    const result = await drawSquares(rig, below, noise(SIDE, 2 * SIDE, 2), styles);
    assert.deepEqual(channel(result, 3), channel(below, 3));
    const clear = ({ data }) => data.filter((_, i) => below.data[i | 3] === 0);
    assert.isNotEmpty(clear(below));
    assert.deepEqual(clear(result), clear(below));
  },

  async 'a bright or a negative grey on another gives no NaN'({ rig }) {
    const blends = ['hue', 'saturation', 'color', 'luminosity'];
    const greyOf = (i) => [...new Array(3).fill(((i % SIDE) - 2) * 0.37), 1];
    const [below, source] = [(x) => greyOf(x), (_, y) => greyOf(y)].map((texelAt) =>
      generate(SIDE, SIDE * blends.length, texelAt, 'rgba32float'),
    );
    const result = await drawSquares(
      rig,
      below,
      source,
      blends.map((blend) => ({ blend })),
    );
    assert.isAtLeast(Math.min(...result.data), 0);
  },

  async 'highlights survive them, and no colour turns negative'({ rig }) {
    const blends = ['hue', 'saturation', 'color', 'luminosity', 'subtract'];
    const [below, source] = [1, 2].map((seed) => {
      const made = noise(SIDE, SIDE * blends.length, seed, 'rgba32float');
      return { ...made, data: made.data.map((it, i) => (i % 4 === 3 ? 1 : 4 * it)) };
    });
    const result = await drawSquares(
      rig,
      below,
      source,
      blends.map((blend) => ({ blend })),
    );
    assert.isAtLeast(Math.min(...result.data), 0);
    const luminosity = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;
    for (let y = 0; y < 4 * SIDE; y++) {
      const wanted = luminosity(texelOf(y < 3 * SIDE ? below : source, 3, y));
      assert.closeTo(luminosity(texelOf(result, 3, y)), wanted, 1e-4);
    }
  },
};
