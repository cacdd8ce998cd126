// The twin of a `LayerStack`'s output on one map: each layer applied in turn.

import type { ApplyOptions } from '../api/options.ts';
import type { Blend } from '../common/blends.ts';
import type { Format } from '../common/formats.ts';
import { apply } from './apply.ts';
import {
  channelsOf,
  createImage,
  crop,
  fullOf,
  generate,
  getTexel,
  type Image,
  isFloat,
} from './image.ts';

/** A layer has an `image`, a `color` or `layers`. With none, it is a fill layer that leaves this map alone. */
export interface Layer {
  readonly image?: Image | undefined;
  readonly color?: ArrayLike<number> | undefined;
  readonly layers?: readonly Layer[] | undefined;
  readonly visible?: boolean | undefined;
  readonly opacity?: number | undefined;
  readonly blend?: Blend | undefined;
  readonly mask?: Image | undefined;
  readonly clipped?: boolean | undefined;
  readonly passThrough?: boolean | undefined;
}

const clearLike = ({ width, height, format }: Image): Image =>
  createImage({ width, height, format });

/** The options of `apply` for a layer, with its mask stretched over the image. */
function styleOf(
  { blend = 'over', opacity = 1, mask }: Layer,
  { width, height }: Image,
): ApplyOptions {
  if (!mask) return { blend, opacity };
  const stretched = createImage({ width, height, format: mask.format });
  apply(stretched, mask, { scale: [width / mask.width, height / mask.height] });
  return { blend, opacity, mask: stretched as never };
}

function contentOf({ image, color, layers }: Layer, like: Image): Image | undefined {
  if (image) return crop(image);
  if (layers) return applyAll(clearLike(like), layers);
  return color && generate(like, () => [0, 1, 2, 3].map((i) => color[i] ?? fullOf(like.format)));
}

/** The layer is applied as if the base were opaque, and the base keeps its alpha. */
function clipOnto(base: Image, layer: Layer): Image {
  const content = contentOf(layer, base);
  if (!content) return base;
  const withAlpha = (image: Image, alphaAt: (x: number, y: number) => number): Image =>
    generate(image, (x, y) => [...getTexel(image, x, y).slice(0, 3), alphaAt(x, y)]);
  const opaque = withAlpha(base, () => fullOf(base.format));
  apply(opaque, content, styleOf(layer, base));
  return withAlpha(opaque, (x, y) => getTexel(base, x, y)[3]);
}

const shows = ({ visible = true, opacity = 1 }: Layer): boolean => visible && opacity > 0;

function applyAll(below: Image, layers: readonly Layer[]): Image {
  for (let at = 0; at < layers.length; ) {
    const base = layers[at];
    const clipped: Layer[] = [];
    while (layers[++at]?.clipped) clipped.push(layers[at]);
    if (!shows(base)) continue;
    const style = styleOf(base, below);
    if (base.layers && base.passThrough && clipped.length === 0) {
      apply(below, applyAll(crop(below), base.layers), { ...style, blend: 'cutout', threshold: 0 });
    } else {
      const content = contentOf(base, below);
      if (content) apply(below, clipped.filter(shows).reduce(clipOnto, content), style);
    }
  }
  return below;
}

/** Layers are bottom first. On a map of fewer than four channels they have four, and lie on opaque black. */
export function flatten(
  layers: readonly Layer[],
  map: { readonly width: number; readonly height: number; readonly format?: Format | undefined },
): Image {
  const output = createImage({ width: map.width, height: map.height, format: map.format });
  if (channelsOf(output.format).length === 4) return applyAll(output, layers);
  const format = isFloat(output.format) ? 'rgba32float' : 'rgba8unorm';
  const black = generate({ ...output, format }, () => [0, 0, 0, fullOf(format)]);
  applyAll(black, layers);
  return generate(output, (x, y) => getTexel(black, x, y));
}
