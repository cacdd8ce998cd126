// One map of a stack, as the document that writers take.

import type { Editable } from '../../api/patcher.ts';
import { intersect, isEmpty, type Rect, type Size, whole } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import { stretched } from '../../paint/stretch.ts';
import type { Layer } from '../layer.ts';
import type { LayerStack } from '../stack.ts';
import type { LayerSurface } from '../surface.ts';
import { blendOn } from '../tree.ts';
import { areaOf, type FileLayer, type LayeredFile, type Picture, PLAIN_LAYER } from './document.ts';
import { fullOf } from './pictures.ts';

/** Where a file's red, green and blue are in a texel of a map. One channel is a grey, and two have no blue. */
function coloursOf({ format }: Editable): (number | undefined)[] {
  if (format.startsWith('rgba')) return [0, 1, 2];
  if (format.startsWith('bgra')) return [2, 1, 0];
  return format.startsWith('rg') ? [0, 1, undefined] : [0, 0, 0];
}

function toRgba(texels: Texels, count: number, colours: readonly (number | undefined)[]): Texels {
  const channels = texels.length / count;
  if (channels === 4 && colours[2] === 2) return texels;
  const rgba =
    texels instanceof Float32Array ? new Float32Array(4 * count) : new Uint8Array(4 * count);
  for (let i = 0; i < count; i++) {
    colours.forEach((at, channel) => {
      if (at !== undefined) rgba[4 * i + channel] = texels[channels * i + at];
    });
    rgba[4 * i + 3] = channels === 4 ? texels[4 * i + 3] : fullOf(texels);
  }
  return rgba;
}

function surfacePicture(surface: Editable, rect: Rect, output: Editable): Picture {
  const rowsOf = async (band: Rect): Promise<Texels> =>
    toRgba(await surface.read({ rect: band }), areaOf(band), coloursOf(output));
  return { rect, open: async () => rowsOf };
}

function colourPicture(colour: Texels, size: Size): Picture {
  const rowsOf = (band: Rect): Texels => {
    const texels =
      colour instanceof Float32Array
        ? new Float32Array(4 * areaOf(band))
        : new Uint8Array(4 * areaOf(band));
    for (let i = 0; i < texels.length; i++) texels[i] = colour[i & 3];
    return texels;
  };
  return { rect: whole(size), open: async () => rowsOf };
}

/** It is stretched over the map, by the nearest texels. Its rows can be read beyond its rectangle too. */
function maskPicture(mask: LayerSurface, map: Size): Picture | undefined {
  const rowsOf = async (band: Rect): Promise<Texels> => {
    const under = intersect(stretched(band, map, mask), whole(mask));
    const [own, texels] = [await mask.read({ rect: under }), new Uint8Array(areaOf(band))];
    for (let y = 0, i = 0; y < band.height; y++) {
      const row = Math.floor(((band.y + y + 0.5) * mask.height) / map.height) - under.y;
      for (let x = 0; x < band.width; x++)
        texels[i++] =
          own[
            row * under.width + Math.floor(((band.x + x + 0.5) * mask.width) / map.width) - under.x
          ];
    }
    return texels;
  };
  const { bounds } = mask;
  return isEmpty(bounds)
    ? undefined
    : { rect: stretched(bounds, mask, map), open: async () => rowsOf };
}

export function fileOf(stack: LayerStack, map: string): LayeredFile {
  const output = stack.outputs[map];
  const float = output.format.endsWith('float');
  // A colour that is passed in has red first in every format.
  const order = output.format.startsWith('bgra') ? [0, 1, 2] : coloursOf(output);
  const fillOf = (colour: ArrayLike<number>): Partial<FileLayer> => {
    const rgba = toRgba(float ? Float32Array.from(colour) : Uint8Array.from(colour), 1, order);
    return { color: [...rgba], picture: colourPicture(rgba, output) };
  };
  const contentOf = (layer: Layer): Partial<FileLayer> => {
    if (layer.kind === 'group')
      return { layers: layer.layers.map(layerOf), passThrough: layer.passThrough };
    if (layer.kind === 'fill')
      return Object.hasOwn(layer.colors, map) ? fillOf(layer.colors[map]) : { blend: 'over' };
    const surface = layer.surfaces[map];
    const { bounds } = surface;
    return {
      alphaLocked: layer.alphaLocked,
      picture: isEmpty(bounds) ? undefined : surfacePicture(surface, bounds, output),
    };
  };
  const layerOf = (layer: Layer): FileLayer => {
    const { name, visible, opacity, clipped, mask } = layer;
    return {
      ...PLAIN_LAYER,
      ...{ name, visible, opacity, clipped },
      blend: blendOn(layer, map),
      mask: mask && {
        value: mask.blank,
        enabled: layer.maskEnabled,
        picture: maskPicture(mask, output),
      },
      ...contentOf(layer),
    };
  };

  // The lowest layer has no base, and must not get the black for one.
  const layers = stack.layers.map((it, i) => ({ ...layerOf(it), clipped: i > 0 && it.clipped }));
  const opaque = !/^(rgba|bgra)/.test(output.format);
  if (opaque)
    layers.unshift({ ...PLAIN_LAYER, name: 'Black', ...fillOf([0, 0, 0, float ? 1 : 255]) });
  const composite = { picture: surfacePicture(output, whole(output), output), clear: true };
  return { width: output.width, height: output.height, float, layers, composite };
}
