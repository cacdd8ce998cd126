// Layer stacks, and their twins in the reference.

import { LayerStack } from 'texpatch/layers';
import * as reference from 'texpatch/reference';
import { assertTexels } from './images.ts';
import { TOLERANCE } from './rig.ts';

export const imageOf = async (surface) => ({
  width: surface.width,
  height: surface.height,
  format: surface.format,
  data: await surface.read(),
});

/** The layers on one map, as the reference takes them. */
export async function twinsOf(layers, map = 'color') {
  const twins = [];
  for (const layer of layers) {
    const { visible, opacity, clipped, passThrough } = layer;
    twins.push({
      ...{ visible, opacity, clipped, passThrough, blend: layer.blends[map] ?? layer.blend },
      mask: layer.mask && layer.maskEnabled ? await imageOf(layer.mask) : undefined,
      image: layer.surface && (await imageOf(layer.surfaces[map])),
      color: layer.colors?.[map],
      layers: layer.layers && (await twinsOf(layer.layers, map)),
    });
  }
  return twins;
}

/** Every output must be what the reference makes of the layers. */
export async function checkStack(stack) {
  for (const [map, output] of Object.entries(stack.outputs)) {
    const texels = await output.read();
    const expected = reference.flatten(await twinsOf(stack.layers, map), output);
    assertTexels(texels, expected, 8 * (TOLERANCE[output.format] ?? 0), `texels of ${map}`);
  }
}

/** All that an undo must bring back, as plain data. */
export async function stateOf(stack) {
  const describe = async (layers) => ({
    twins: await Promise.all(Object.keys(stack.outputs).map((map) => twinsOf(layers, map))),
    own: await Promise.all(
      layers.map(async ({ name, alphaLocked, maskEnabled, mask, surface, layers }) => [
        [name, alphaLocked, maskEnabled, mask?.bounds, surface?.bounds],
        layers && (await describe(layers)).own,
      ]),
    ),
  });
  return [await describe(stack.layers), await stack.output.read()];
}

/** Its last tiles are partial. */
export const smallStack = (patcher, options) =>
  new LayerStack(patcher, { width: 150, height: 100, ...options });
