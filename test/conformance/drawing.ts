// Small images, and one patch drawn on them. `drawn` also holds its result to the reference.

import * as reference from 'texpatch/reference';
import { image } from '../support/images.ts';

export const YELLOW = [255, 200, 0, 255];
export const grey = (value) => [value, value, value, 255];
export const blank = (width, height, format) => reference.createImage({ width, height, format });
export const generate = (width, height, texelAt, format) =>
  image(
    width,
    Array.from({ length: width * height }, (_, i) => texelAt(i % width, Math.floor(i / width))),
    format,
  );
export const texelOf = ({ width, data }, x, y) => [
  ...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)),
];
export const channel = ({ data }, which) => [...data].filter((_, i) => i % 4 === which);
export const sum = (values) => values.reduce((total, it) => total + it, 0);

export async function drawn(rig, below, source, options) {
  const wall = rig.surface(below);
  wall.apply(rig.source(source), options);
  await wall.check();
  return { ...below, data: await wall.gpu.read() };
}

/** A case for each kind of surface. It gets a function that makes a twin of that kind. */
export const forEachTwin = (name, test) => ({
  [`a surface ${name}`]: (context) => test(context, (...args) => context.rig.surface(...args)),
  [`a paged surface ${name}`]: (context) => test(context, (...args) => context.rig.paged(...args)),
});

/** Submits, and gives the bytes that the textures of an 8-bit surface show, preview and all. */
export async function shownOn(rig, surface) {
  rig.patcher.submit();
  const { width, height, format, texture } = surface;
  const shown = blank(width, height, format);
  for (const page of surface.pages?.() ?? [{ rect: { width, height }, texture }]) {
    const data = await rig.peek(page.texture, 0, shown.data.length / (width * height));
    reference.apply(shown, { ...page.rect, format, data }, { x: page.rect.x, y: page.rect.y });
  }
  return shown.data;
}

export const resized = (rig, source, width, height, options) =>
  drawn(rig, blank(width, height, source.format), source, {
    scale: [width / source.width, height / source.height],
    filter: 'linear',
    ...options,
  });
