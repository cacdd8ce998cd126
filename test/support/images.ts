import { assert } from 'chai';
import { createImage } from 'texpatch/reference';

/** Seeded numbers from 0 up to 1. */
export function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Noise in which 0 and full, where blends have their edge cases, are an eighth of the values each. */
export function noise(width, height, seed = 1, format = 'rgba8unorm') {
  const next = random(seed);
  const { data } = createImage({ width, height, format });
  const full = data instanceof Float32Array ? 1 : 255;
  for (let i = 0; i < data.length; i++) {
    const value = Math.min(Math.max(next() * (4 / 3) - 1 / 6, 0), 1) * full;
    data[i] = full === 1 ? value : Math.round(value);
  }
  return createImage({ width, height, format, data });
}

/** An image from its texels, in reading order. */
export const image = (width, texels, format = 'rgba8unorm') =>
  createImage({ width, height: texels.length / width, format, data: texels.flat() });

export const solid = (width, height, texel, format) =>
  image(width, new Array(width * height).fill(texel), format);

/** An opaque image whose red channel holds these numbers. */
export const numbered = (width, numbers) =>
  image(
    width,
    numbers.map((red) => [red, 0, 0, 255]),
  );

export const reds = (data) => [...data].filter((_, i) => i % 4 === 0);

export const positions = (count, width, height, seed, margin = 0) => {
  const next = random(seed);
  return new Int32Array(count * 2).map(
    (_, i) => next() * ((i % 2 ? height : width) + margin) - margin,
  );
};

/** Fails with the box round the wrong texels, and the first few of them. */
export function assertTexels(actual, expected, tolerance = 0, what = 'texels') {
  const { width, height, data } = expected;
  assert.strictEqual(actual.length, data.length, `the length of ${what}`);
  const channels = data.length / (width * height);
  const [box, shown] = [[width, height, 0, 0], []];
  let count = 0;
  for (let i = 0; i < data.length; i++) {
    if (Math.abs(actual[i] - data[i]) <= tolerance * Math.max(1, Math.abs(data[i]))) continue;
    const texel = Math.floor(i / channels);
    const [x, y] = [texel % width, Math.floor(texel / width)];
    box.splice(
      0,
      4,
      Math.min(box[0], x),
      Math.min(box[1], y),
      Math.max(box[2], x),
      Math.max(box[3], y),
    );
    const of = (values) => values.subarray(texel * channels, (texel + 1) * channels).join(' ');
    if (count++ < 4) shown.push(`at ${x}, ${y}: ${of(actual)} should be ${of(data)}`);
    i = (texel + 1) * channels - 1;
  }
  if (count) assert.fail(`${count} ${what} differ, within ${box.join(', ')}\n${shown.join('\n')}`);
}
