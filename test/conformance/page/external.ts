// Sources that only a browser has. Where the browsers differ, each is held to what docs/browsers.md says.

import { assert } from 'chai';
import { encodePng, loadImage } from 'texpatch/image';
import { image, noise, solid } from '../../support/images.ts';
import { refuses } from '../../support/rig.ts';

export const isFirefox = /Firefox/.test(globalThis.navigator?.userAgent);

const STRAIGHT = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

/** Noise, with a first texel that premultiplying ruins. */
function translucent() {
  const texels = noise(33, 20);
  texels.data.set([130, 101, 73, 1]);
  return texels;
}

function bitmapOf({ width, height, data }, options) {
  return createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height), options);
}

async function expectSource({ rig, patcher }, image, texels) {
  const wall = rig.surface(noise(40, 40, 9));
  wall.apply({ gpu: patcher.createSource(image), cpu: texels }, { x: 3, y: 2 });
  await wall.check();
}

/** Alpha and opaque texels must be exact, and other colours within one premultiplied step. */
async function expectPremultiplied({ patcher }, bitmap, { width, height, data }) {
  const wall = patcher.createSurface({ width, height });
  wall.apply(patcher.createSource(bitmap));
  const actual = await wall.read();
  assert.notDeepEqual([...actual.subarray(0, 4)], [...data.subarray(0, 4)]);
  for (const [i, value] of data.entries()) {
    const alpha = data[i | 3];
    const tolerance = i % 4 === 3 || alpha === 255 ? 0 : 255 / alpha + 1;
    assert.isAtMost(Math.abs(actual[i] - value), tolerance, `value ${i}`);
  }
}

function filledCanvas() {
  const canvas = new OffscreenCanvas(9, 7);
  Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(10 20 30)' }).fillRect(0, 0, 9, 7);
  return [canvas, solid(9, 7, [10, 20, 30, 255])];
}

export const external = {
  async 'a straight ImageBitmap is exact at every alpha, but premultiplied in Firefox'(context) {
    const texels = translucent();
    const expectTexels = isFirefox ? expectPremultiplied : expectSource;
    await expectTexels(context, await bitmapOf(texels, STRAIGHT), texels);
  },

  async 'an ImageBitmap with the default options is premultiplied'(context) {
    const texels = translucent();
    await expectPremultiplied(context, await bitmapOf(texels), texels);
  },

  async 'loadImage and an img element are exact at every alpha'(context) {
    const texels = translucent();
    const png = await encodePng(context.patcher.createSurface(texels));
    await expectSource(context, await loadImage(png), texels);
    const element = Object.assign(new Image(), { src: URL.createObjectURL(png) });
    await element.decode();
    await expectSource(context, element, texels);
  },

  async 'a closed ImageBitmap is refused'({ patcher }) {
    const bitmap = await bitmapOf(image(1, [[1, 2, 3, 4]]));
    bitmap.close();
    refuses(() => patcher.createSource(bitmap), 'bad-image', /closed/);
  },

  'a canvas is a source': (context) => expectSource(context, ...filledCanvas()),

  async 'a video frame is a source, but in Firefox its refusal names one that is'(context) {
    const [canvas, texels] = filledCanvas();
    const frame = new VideoFrame(canvas, { timestamp: 0 });
    if (isFirefox) {
      const cause =
        /This browser's WebGPU takes no VideoFrame\. Pass await createImageBitmap\(image\)\.$/;
      refuses(() => context.patcher.createSource(frame), 'bad-image', cause);
    }
    await expectSource(context, isFirefox ? await createImageBitmap(frame) : frame, texels);
    frame.close();
  },

  async 'an image from another origin is refused for that'({ patcher }) {
    // The same server, under another name.
    const src = new URL(new URL('dot.png?no-inline', import.meta.url));
    src.hostname = 'localhost';
    const element = Object.assign(new Image(), { src });
    await element.decode();
    refuses(
      () => patcher.createSource(element),
      'bad-image',
      /from this origin, or fetched with CORS/,
    );
  },
};
