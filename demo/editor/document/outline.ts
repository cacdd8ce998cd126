// A stack's layers as plain data and back, under ids that last across reloads.

import type { Layer, LayerGroup, LayerStack, LayerSurface } from 'texpatch/layers';
import type { LayerData, LayerProperties } from './snapshot.ts';

const PROPERTIES = [
  ...(['name', 'visible', 'opacity', 'blend', 'blends', 'clipped', 'maskEnabled'] as const),
  ...(['alphaLocked', 'passThrough', 'colors'] as const),
];

const ids = new WeakMap<Layer | LayerSurface, string>();

export function idOf(part: Layer | LayerSurface): string {
  const id = ids.get(part) ?? crypto.randomUUID();
  ids.set(part, id);
  return id;
}

/** All the layers in a stack or a group, bottom first, each group before those that it holds. */
export const layersIn = ({ layers = [] }: { layers?: readonly Layer[] | undefined }): Layer[] =>
  layers.flatMap((layer) => [layer, ...layersIn(layer)]);

/** Gives a new stack's layers the ids that they have every time that it is built. */
export function numberLayers(stack: LayerStack, material: number): void {
  layersIn(stack).forEach((layer, i) => {
    ids.set(layer, `${material}.${i}`);
    if (layer.mask) ids.set(layer.mask, `${material}.${i}/mask`);
  });
}

/** By the names that tiles have for them. */
export function surfacesIn(stack: LayerStack): [string, LayerSurface][] {
  return layersIn(stack).flatMap((layer) => {
    const own = Object.entries(layer.kind === 'paint' ? layer.surfaces : {});
    const named = own.map(([map, it]): [string, LayerSurface] => [`${idOf(layer)}/${map}`, it]);
    return layer.mask ? [...named, [idOf(layer.mask), layer.mask]] : named;
  });
}

const propertiesOf = (from: object, keys: object): Partial<LayerProperties> =>
  Object.fromEntries(
    PROPERTIES.filter((key) => key in keys).map((key) => [key, (from as LayerProperties)[key]]),
  );

export const describeLayers = (layers: readonly Layer[]): LayerData[] =>
  layers.map((layer) => ({
    id: idOf(layer),
    kind: layer.kind,
    properties: propertiesOf(layer, layer) as LayerProperties,
    mask: layer.mask && { id: idOf(layer.mask), blank: layer.mask.blank },
    layers: layer.layers && describeLayers(layer.layers),
  }));

/** Gives a stack these layers. Those that it has already keep their texels, and new ones are blank. */
export function restoreLayers(stack: LayerStack, wanted: readonly LayerData[]): void {
  const unused = new Map(layersIn(stack).map((layer) => [idOf(layer), layer]));
  const add = {
    paint: () => stack.add(),
    fill: () => stack.addFill({ colors: {} }),
    group: () => stack.addGroup(),
  };
  const restore = (all: readonly LayerData[], parent: LayerGroup | LayerStack): void => {
    for (const [index, { id, kind, properties, mask, layers }] of all.entries()) {
      const layer = unused.get(id) ?? add[kind]();
      unused.delete(id);
      ids.set(layer, id);
      stack.move(layer, { parent, index });
      Object.assign(layer, propertiesOf(properties, layer));
      if (!mask) layer.removeMask();
      else if (!layer.mask || idOf(layer.mask) !== mask.id)
        ids.set(layer.addMask({ value: mask.blank }), mask.id);
      if (layer.kind === 'group') restore(layers ?? [], layer);
    }
  };
  restore(wanted, stack);
  // The innermost first, since a removed group takes its layers with it.
  for (const layer of [...unused.values()].reverse()) stack.remove(layer);
}
