// Writes PNG files of every type from the specification, sharing nothing with the library.

import { crc32, deflateSync } from 'node:zlib';
import { random } from '../support/images.ts';

export const [GREY, RGB, INDEXED, GREY_ALPHA, RGBA] = [0, 2, 3, 4, 6];
const SAMPLES = { [GREY]: 1, [RGB]: 3, [INDEXED]: 1, [GREY_ALPHA]: 2, [RGBA]: 4 };

/** The pass of each texel in an 8 × 8 block of an interlaced file. */
const PASSES = '16462646 77777777 56565656 77777777 36463646 77777777 56565656 77777777'.split(' ');

export function chunk(type, data = []) {
  const framed = Buffer.concat([
    Buffer.alloc(4),
    Buffer.from(type),
    Buffer.from(data),
    Buffer.alloc(4),
  ]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** A file from its header's fields and the chunks between that and its end. */
export function assemble({ width, height, depth = 8, type = RGBA, interlaced = false }, ...chunks) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, type, 0, 0, interlaced]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
  return Buffer.concat([signature, chunk('IHDR', header), ...chunks, chunk('IEND')]);
}

function pack(samples, depth) {
  const row = Buffer.alloc(Math.ceil((samples.length * depth) / 8));
  samples.forEach((sample, i) => {
    if (depth === 16) row.writeUInt16BE(sample, i * 2);
    else row[(i * depth) >> 3] |= sample << (8 - depth - ((i * depth) % 8));
  });
  return row;
}

const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const [a, b, c] = [up - corner, left - corner, left + up - 2 * corner].map(Math.abs);
    return a <= b && a <= c ? left : b <= c ? up : corner;
  },
];

/** The filtered lines of an image. Its rows take the `filters` in turn. */
export function linesOf(spec) {
  const {
    width,
    height,
    depth = 8,
    type = RGBA,
    interlaced,
    samples,
    filters = [4, 3, 2, 1, 0],
  } = spec;
  const count = SAMPLES[type];
  const step = Math.ceil((count * depth) / 8);
  const lines = [];
  for (const pass of interlaced ? '1234567' : '0') {
    let above = [];
    for (let y = 0; y < height; y++) {
      const taken = [];
      for (let x = 0; x < width; x++) {
        if (interlaced && PASSES[y % 8][x % 8] !== pass) continue;
        for (let s = 0; s < count; s++) taken.push(samples[(y * width + x) * count + s]);
      }
      if (taken.length === 0) continue;
      const [row, filter] = [pack(taken, depth), filters[(lines.length / 2) % filters.length]];
      const predict = (i) =>
        PREDICTORS[filter](
          i < step ? 0 : row[i - step],
          above[i] ?? 0,
          i < step ? 0 : (above[i - step] ?? 0),
        );
      lines.push(
        Buffer.of(filter),
        row.map((byte, i) => byte - predict(i)),
      );
      above = row;
    }
  }
  return Buffer.concat(lines);
}

/** `chunks` go before the texels. */
export const writePng = (spec, ...chunks) =>
  assemble(spec, ...chunks, chunk('IDAT', deflateSync(linesOf(spec), { level: 1 })));

/** A file of noise, and the image that it holds. `transparent` adds a tRNS chunk. */
export function noisePng(given) {
  const { width, height, depth = 8, type = RGBA, transparent = false, seed = 1 } = given;
  const [next, count, most] = [random(seed), SAMPLES[type], 2 ** depth - 1];
  const draw = (length, below) => new Uint16Array(length).map(() => next() * below);
  const samples = draw(width * height * count, most + 1);
  const chunks = [];
  let texelOf;
  if (type === INDEXED) {
    const [palette, alphas] = [draw(3 << depth, 256), draw(transparent ? most : 0, 256)];
    chunks.push(chunk('PLTE', palette), ...(transparent ? [chunk('tRNS', alphas)] : []));
    texelOf = ([i]) => [palette[i * 3], palette[i * 3 + 1], palette[i * 3 + 2], alphas[i] ?? 255];
  } else {
    const clear = samples.subarray(0, count);
    if (transparent) chunks.push(chunk('tRNS', pack(clear, 16)));
    texelOf = (s) => {
      const keyed = transparent && s.every((sample, i) => sample === clear[i]);
      const alpha = count % 2 === 0 ? s[count - 1] : keyed ? 0 : most;
      const texel = count < 3 ? [s[0], s[0], s[0], alpha] : [s[0], s[1], s[2], alpha];
      return texel.map((sample) => (sample * (depth === 16 ? 1 : 255)) / most);
    };
  }
  const data = new (depth === 16 ? Float32Array : Uint8Array)(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    data.set(texelOf(samples.subarray(i * count, (i + 1) * count)), i * 4);
  }
  const format = depth === 16 ? 'rgba32float' : 'rgba8unorm';
  const components = (type === INDEXED ? 3 : count) + transparent;
  const spec = { ...given, samples };
  return {
    spec,
    file: writePng(spec, ...chunks),
    image: { width, height, format, components, data },
  };
}

/** Every colour type at every depth, with and without tRNS where it is allowed. */
export const TYPES = [
  ['grey', GREY, [1, 2, 4, 8, 16]],
  ['RGB', RGB, [8, 16]],
  ['indexed', INDEXED, [1, 2, 4, 8]],
  ['grey and alpha', GREY_ALPHA, [8, 16]],
  ['RGBA', RGBA, [8, 16]],
].flatMap(([name, type, depths]) =>
  depths.flatMap((depth) =>
    (type < GREY_ALPHA ? [false, true] : [false]).map((transparent) => [
      `${depth}-bit ${name}${transparent ? ' with tRNS' : ''}`,
      { type, depth, transparent },
    ]),
  ),
);

/**
 * Files whose CRCs are right and whose Adler-32 sum is not, as [name, file, image]. They differ in how
 * much is inflated last, and in where the sum lies, both of which can change an inflater's answer.
 */
export function withWrongAdler() {
  const flat = { width: 600, height: 600, samples: new Uint8Array(600 * 600 * 4).fill(7) };
  const { width, height, samples: data } = flat;
  return Object.entries({
    'one texel': noisePng({ width: 1, height: 1 }),
    noise: noisePng({ width: 200, height: 150 }),
    'one colour': {
      spec: flat,
      image: { width, height, format: 'rgba8unorm', components: 4, data },
    },
  }).flatMap(([name, { spec, image }]) => {
    const stream = deflateSync(linesOf(spec));
    stream[stream.length - 1] ^= 1;
    return Object.entries({
      'in one chunk': [stream],
      'split before the sum': [stream.subarray(0, -4), stream.subarray(-4)],
      'split within the sum': [stream.subarray(0, -1), stream.subarray(-1)],
      'with padding': [stream, Buffer.alloc(40)],
    }).map(([layout, parts]) => [
      `${name}, ${layout},`,
      assemble(spec, ...parts.map((part) => chunk('IDAT', part))),
      image,
    ]);
  });
}
