// Sources that only a browser has. Where the browsers differ, each is held to what docs/browsers.md says.

import { assert } from 'chai';
import { encodePng, loadImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { assertTexels, image, noise, solid } from '../../support/images.ts';
import { refuses, Twin } from '../../support/rig.ts';
import { forEachKind } from '../calls.ts';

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

function opaque(width, height) {
  const texels = noise(width, height);
  for (let i = 3; i < texels.data.length; i += 4) texels.data[i] = 255;
  return texels;
}

export const external = {
  ...forEachKind(
    'takes the texels of a bitmap, a canvas, an img, a frame or ImageData',
    async ({ patcher }, make) => {
      const texels = opaque(150, 70);
      const bitmap = await bitmapOf(texels, STRAIGHT);
      const canvas = new OffscreenCanvas(150, 70);
      const context = canvas.getContext('2d');
      context.drawImage(bitmap, 0, 0);
      const src = URL.createObjectURL(await encodePng(patcher.createSurface(texels)));
      const element = Object.assign(new Image(), { src, width: 9 });
      await element.decode();
      const frame = new VideoFrame(canvas, { timestamp: 0 });
      const images = [bitmap, canvas, element, context.getImageData(0, 0, 150, 70)];
      if (isFirefox) refuses(() => make(frame), 'bad-image', /takes no VideoFrame/);
      else images.push(frame);
      const surfaces = images.map((it) => make(it, { mips: true }));
      for (const it of [bitmap, frame]) it.close();
      for (const surface of surfaces) await new Twin(surface, texels).check();
    },
  ),

  ...forEachKind('converts a bitmap as apply does', async (_, make) => {
    const texels = opaque(150, 70);
    const bitmap = await bitmapOf(texels, STRAIGHT);
    for (const format of [
      'rgba8unorm-srgb',
      'bgra8unorm',
      'bgra8unorm-srgb',
      'rgba16float',
      'rgba32float',
      'r8unorm',
      'rg8unorm',
      'r32float',
    ]) {
      const expected = reference.createImage({ width: 150, height: 70, format });
      reference.apply(expected, texels);
      await new Twin(make(bitmap, { format }), expected).check();
    }
  }),

  async 'a paged surface takes a bitmap that is wider than a texture'({ patcher, device }) {
    const texels = opaque(device.limits.maxTextureDimension2D + 9, 2);
    assertTexels(await new PagedSurface(patcher, await bitmapOf(texels, STRAIGHT)).read(), texels);
  },

  async 'an empty canvas is a source that draws nothing, and is no surface'(context) {
    const canvas = new OffscreenCanvas(0, 7);
    await expectSource(context, canvas, noise(0, 7));
    refuses(() => context.patcher.createSurface(canvas), 'invalid-argument', /width is 0/);
  },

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
    refuses(() => patcher.createSurface(element), 'bad-image', /from this origin/);
  },
};
