// Holds an implementation of the blends to the errors that docs/results.md states.

import { assert } from 'chai';
import { TOLERANCE } from '../support/rig.ts';
import { FORMATS, largestErrors, paintWithKernels, VARIANT_NAMES } from './errors.ts';

/** In 8 bits, for each of VARIANT_NAMES: the errors of premultiplied and of straight colour. */
// biome-ignore format: a table
export const BYTE_ERRORS = {
  selecting:        [[0, 0],       [0.51, 0.51], [0.52, 0.54], [0.98, 0.98]],
  cutout:           [[0, 0],       [0.51, 0.61], [0.52, 0.71], [0.96, 2.8]],
  over:             [[0.5, 0.5],   [0.51, 0.61], [0.52, 0.82], [2.6, 18]],
  erase:            [[0.5, 0],     [0.51, 0],    [0.51, 0],    [0.97, 0]],
  add:              [[0.5, 0.5],   [0.51, 0.68], [0.53, 2],    [1.6, 24]],
  'dodge and burn': [[0.51, 0.51], [0.51, 0.75], [0.56, 1.7],  [30, 57]],
  'other modes':    [[0.51, 0.51], [0.51, 0.78], [0.54, 3.3],  [3.5, 75]],
};

/** The oracle's own rounding, in 255ths. */
const DOUBLE_ERROR = 1e-12;

/** Dodge and burn on floats, after the sRGB curve or a tint has rounded what they divide by. */
const MAGNIFIED_ERROR = 1e-3;

function boundOf(format, blends, variant, i) {
  if (!(format in TOLERANCE)) {
    return BYTE_ERRORS[blends][VARIANT_NAMES.indexOf(variant)][i] + DOUBLE_ERROR;
  }
  const magnified = blends === 'dodge and burn' && ['linear', 'tint'].includes(variant);
  return Math.max(TOLERANCE[format], magnified ? MAGNIFIED_ERROR : 0);
}

export async function assertAccurate(paint, format, variants = VARIANT_NAMES) {
  for (const variant of variants) {
    for (const [blends, errors] of Object.entries(await largestErrors(paint, format, variant))) {
      for (const [i, error] of errors.entries()) {
        const bound = boundOf(format, blends, variant, i);
        assert.isAtMost(error, bound, `${blends}, ${variant}, ${i ? 'straight' : 'premultiplied'}`);
      }
    }
  }
}

export const accuracy = Object.fromEntries(
  FORMATS.flatMap((format) =>
    VARIANT_NAMES.map((variant) => [
      `every basic blend on ${format}, ${variant}, is within its stated error of the oracle`,
      ({ patcher }) => assertAccurate(paintWithKernels(patcher), format, [variant]),
    ]),
  ),
);
