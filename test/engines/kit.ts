// What the tests of every engine find in their page.

import { assert } from 'chai';
import * as texpatch from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import * as scene from 'texpatch/scene';
import { assertTexels, noise } from '../support/images.ts';
import { Meter } from '../support/meter.ts';
import { runExample } from '../support/run-example.ts';
import { COLOURS, LEANING, quarters } from './figure.ts';

export const canvas = document.querySelector('canvas');
const { width, height } = canvas;

/** What the canvas shows. Call it in the task that rendered. */
export function capture() {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, width, height);
}

const pixel = (frame, x, y) => [...frame.data.subarray((y * width + x) * 4).subarray(0, 3)];

const differences = (a, b) => a.data.filter((value, i) => value !== b.data[i]).length;

function throws(call, code, message) {
  const error = assert.throws(call, texpatch.PatchError, message);
  assert.strictEqual(error.code, code, error.message);
}

const rejects = (promise, code, message) =>
  promise.then(
    () => assert.fail(`The call was accepted, and should fail with ${message}`),
    (error) =>
      throws(
        () => {
          throw error;
        },
        code,
        message,
      ),
  );

export function publish(engine) {
  const same = (frame, expected, what = 'frame') =>
    assertTexels(frame.data, expected, 0, `pixels (${what})`);
  const helpers = {
    assert,
    assertTexels,
    same,
    pixel,
    differences,
    throws,
    rejects,
    noise,
    runExample,
    quarters,
    COLOURS,
    LEANING,
  };
  // What the examples stamp: green, 16 texels a side.
  helpers.bitmap = new OffscreenCanvas(16, 16);
  Object.assign(helpers.bitmap.getContext('2d'), { fillStyle: '#0f0' }).fillRect(0, 0, 16, 16);
  helpers.stamped = (frame, x, y) => {
    const copy = reference.createImage({ width, height, data: Uint8Array.from(frame.data) });
    reference.fill(copy, [0, 255, 0, 255], { x, y, width: 16, height: 16 });
    return copy;
  };
  const library = { ...texpatch, ...scene, PagedSurface, reference };
  globalThis.kit = { ...library, Meter, canvas, ...helpers, ...engine };
}
