import { assert } from 'chai';
import { PNG } from 'pngjs';
import { assertTexels } from '../support/images.ts';

/** A file as pngjs reads it: RGBA in bytes, or in floats for 16 bits. */
export function readPng(file) {
  const deep = file[24] === 16;
  const { width, height, data, colorType, depth, transColor } = PNG.sync.read(file, {
    skipRescale: deep,
  });
  const texels = deep ? Float32Array.from(data, (value) => value / 65535) : new Uint8Array(data);
  // pngjs zeroes the colour that tRNS names.
  for (let i = 0; transColor && i < texels.length; i += 4) {
    if (texels[i + 3] > 0) continue;
    const scale = (deep ? 1 : 255) / (2 ** depth - 1);
    for (const c of [0, 1, 2]) texels[i + c] = transColor[c % transColor.length] * scale;
  }
  return { width, height, data: texels, colorType, depth };
}

export const assertOracle = (image, file) => assertTexels(image.data, readPng(file));

/** The size, format and components must be equal too. */
export function assertImage(actual, expected, tolerance = 0) {
  assert.deepEqual(
    { ...actual, data: actual.data.constructor },
    { ...expected, data: expected.data.constructor },
  );
  assertTexels(actual.data, expected, tolerance);
}

export const readBlob = async (blob) => readPng(Buffer.from(await blob.arrayBuffer()));
