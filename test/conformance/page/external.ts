// Sources that only a browser has.

import { noise, solid } from '../../support/images.ts';
import { refuses } from '../../support/rig.ts';

function bitmapOf({ width, height, data }) {
  const pixels = new ImageData(new Uint8ClampedArray(data), width, height);
  return createImageBitmap(pixels, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

async function expectSource({ rig, patcher }, image, texels) {
  const wall = rig.surface(noise(40, 40, 9));
  wall.apply({ gpu: patcher.createSource(image), cpu: texels }, { x: 3, y: 2 });
  await wall.check();
}

export const external = {
  async 'an ImageBitmap is exact at every alpha, and a closed one is refused'(context) {
    const texels = noise(33, 20);
    const bitmap = await bitmapOf(texels);
    await expectSource(context, bitmap, texels);
    bitmap.close();
    refuses(() => context.patcher.createSource(bitmap), 'bad-image', /closed/);
  },

  async 'a canvas and a video frame are sources'(context) {
    const canvas = new OffscreenCanvas(9, 7);
    const brush = canvas.getContext('2d');
    brush.fillStyle = 'rgb(10 20 30)';
    brush.fillRect(0, 0, 9, 7);
    const frame = new VideoFrame(canvas, { timestamp: 0 });
    for (const image of [canvas, frame])
      await expectSource(context, image, solid(9, 7, [10, 20, 30, 255]));
    frame.close();
  },
};
