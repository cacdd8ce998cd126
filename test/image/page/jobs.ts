import { Patcher } from 'texpatch';
import { encodePng, loadImage } from 'texpatch/image';
import { requestDevice } from '../../support/device.ts';

let opening;

/** What a page or a worker does for a test. Bytes travel as base 64. */
export const jobs = {
  async load(file, options) {
    try {
      const image = await loadImage(Uint8Array.fromBase64(file), options);
      return { ...image, data: new Uint8Array(image.data.buffer).toBase64() };
    } catch ({ name, code, message }) {
      return { error: { name, code, message } };
    }
  },

  /** How far the colours of each of the `others` are from those of `file`, on average. */
  async errors(file, others) {
    const open = (text) => loadImage(Uint8Array.fromBase64(text));
    const [first, ...rest] = await Promise.all([file, ...others].map(open));
    return rest.map(({ width, height, data }) => {
      let sum = width === first.width ? 0 : Number.MAX_VALUE;
      for (let i = 0; i < data.length; i++) sum += Math.abs(data[i] - first.data[i]);
      return sum / (width * height * 3);
    });
  },

  async throughGpu(file) {
    opening ??= requestDevice(navigator.gpu).then((device) => new Patcher(device));
    const wall = (await opening).createSurface(await loadImage(Uint8Array.fromBase64(file)));
    const png = await encodePng(wall);
    wall.destroy();
    return (await png.bytes()).toBase64();
  },
};
