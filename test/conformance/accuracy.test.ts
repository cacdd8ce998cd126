// The reference against the oracle. The kernels' turn is among the conformance cases.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assertAccurate, BYTE_ERRORS } from './accuracy.ts';
import { FORMATS, paintWithReference } from './errors.ts';
import { blendTexel } from './oracle.ts';

test.each(FORMATS)('the reference on %s is within its stated error of the oracle', (format) =>
  assertAccurate(paintWithReference, format),
);

test.each(['r8unorm', 'r32float'])('on %s, overlay in place of soft-light is caught', (format) => {
  const swap = (patch) => (patch.blend === 'soft-light' ? { ...patch, blend: 'overlay' } : patch);
  const paint = (backdrop, source, patches) =>
    paintWithReference(backdrop, source, patches.map(swap));
  return expect(assertAccurate(paint, format)).rejects.toThrow(/other modes, plain/);
});

test.each([
  ['over', [2 / 3, 1 / 3, 0.5, 0.75]],
  ['multiply', [1 / 3, 1 / 3, 5 / 12, 0.75]],
  ['add', [0.5, 0.5, 0.5, 1]],
  ['erase', [0, 1, 0.5, 0.25]],
])('the oracle gives what the formulas do on paper for %s', (blend, expected) => {
  const texel = blendTexel([1, 0, 0.5, 0.5], [0, 1, 0.5, 0.5], { blend });
  expect(texel).toEqual(expected.map((value) => expect.closeTo(value, 12)));
});

test('docs/results.md states the errors that are tested', () => {
  const rows = readFileSync('docs/results.md', 'utf8')
    .split('\n')
    .map((line) =>
      [...line.matchAll(/\| ([\d.]+) \/ ([\d.]+)/g)].map((it) => it.slice(1).map(Number)),
    )
    .filter((cells) => cells.length > 0);
  expect(rows).toEqual(Object.values(BYTE_ERRORS));
});
