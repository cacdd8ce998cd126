import * as PIXI from 'pixi.js';
import * as entry from 'texpatch/pixi';
import { canvas, capture, publish } from '../kit.ts';

const app = new PIXI.Application();
const { width, height } = canvas;
await app.init({
  canvas,
  width,
  height,
  preference: 'webgpu',
  background: 'gray',
  autoStart: false,
});
const { renderer } = app;

function view(...children) {
  const object = new PIXI.Container({ children });
  return {
    object,
    async frame() {
      renderer.render(object);
      return capture();
    },
    pick: (x, y) => ({ target: object, global: { x: x + 0.5, y: y + 0.5 } }),
  };
}

async function premultiplied(blob) {
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none' });
  const source = entry.patcherFor(renderer).createSource(bitmap);
  const surface = entry.patcherFor(renderer).createSurface({ width, height });
  surface.apply(source);
  const data = (await surface.read()).map((value, i, all) =>
    i % 4 === 3 ? value : Math.round((value * all[i | 3]) / 255),
  );
  surface.destroy();
  source.destroy();
  return data;
}

/** The ways in which an app comes by a source. */
const SOURCES = {
  async assets(blob, data) {
    const src = URL.createObjectURL(blob);
    return (await PIXI.Assets.load({ src, parser: 'texture', data })).source;
  },
  async bitmap(blob, settings) {
    const resource = await createImageBitmap(blob, { premultiplyAlpha: 'none' });
    return new PIXI.ImageSource({ resource, ...settings });
  },
  async premultipliedFile(blob, settings) {
    const image = new ImageData(new Uint8ClampedArray(await premultiplied(blob)), width);
    const resource = await createImageBitmap(image, { premultiplyAlpha: 'none' });
    return new PIXI.ImageSource({ resource, alphaMode: 'premultiplied-alpha', ...settings });
  },
  async buffer(blob, settings) {
    const rgba = await premultiplied(blob);
    const resource = rgba.map((_, i) => rgba[i % 2 ? i : i ^ 2]);
    return new PIXI.BufferImageSource({ resource, width, height, ...settings });
  },
};

/** A sprite that fills the canvas, in a container. */
async function stage(url, { small, warped, from = 'bitmap', ...settings } = {}) {
  const scaleMode = warped ? 'nearest' : 'linear';
  const blob = await (await fetch(url)).blob();
  const source = await SOURCES[from](blob, {
    scaleMode,
    autoGenerateMipmaps: !!small,
    ...settings,
  });
  const texture = new PIXI.Texture({ source });
  const sprite = new PIXI.Sprite({ texture, scale: small ? 1 / 4 : 1 });
  const warp = () =>
    Object.assign(sprite, {
      anchor: 0.5,
      x: 61.3,
      y: 30.9,
      scale: { x: 1.7, y: -2.3 },
      rotation: 0.4,
    });
  const uploadAgain = [() => source.update(), () => source.unload()];
  const gpuTexture = () => renderer.texture.getGpuSource(source);
  return { ...view(sprite), sprite, texture, source, warp, uploadAgain, gpuTexture };
}

publish({ ...entry, entry, PIXI, app, renderer, view, stage });
