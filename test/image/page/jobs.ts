import { Patcher } from 'texpatch';
import { encodeImage, encodePng, loadImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';
import { requestDevice } from '../../support/device.ts';

let opening;

function openPatcher() {
  opening ??= requestDevice(navigator.gpu).then((device) => new Patcher(device));
  return opening;
}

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

  /** The texel that a call takes from an img element of a PNG of one texel, or its refusal. */
  async fromImg(file, call) {
    const patcher = await openPatcher();
    const img = Object.assign(new Image(), { src: `data:image/png;base64,${file}` });
    await img.decode();
    const updated = () => {
      const source = patcher.createSource({ width: 1, height: 1, data: new Uint8Array(4) });
      source.update(img);
      return source;
    };
    const calls = {
      createSource: () => patcher.createSource(img),
      createSurface: () => patcher.createSurface(img),
      update: updated,
      PagedSurface: () => new PagedSurface(patcher, img),
    };
    try {
      const wall = patcher.createSurface({ width: 1, height: 1 });
      wall.apply(calls[call]());
      return [...(await wall.read())];
    } catch ({ code, message }) {
      return { code, message };
    }
  },

  /** Opens a file, and saves it with its tags. */
  async resave(file, options) {
    const image = await loadImage(Uint8Array.fromBase64(file));
    const wall = (await openPatcher()).createSurface(image);
    const blob = await encodeImage(wall, { fileTags: image.fileTags, ...options });
    wall.destroy();
    return (await blob.bytes()).toBase64();
  },

  async throughGpu(file) {
    const wall = (await openPatcher()).createSurface(await loadImage(Uint8Array.fromBase64(file)));
    const png = await encodePng(wall);
    wall.destroy();
    return (await png.bytes()).toBase64();
  },
};
