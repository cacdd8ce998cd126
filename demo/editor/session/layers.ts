// What the layers' panel does to the current material.

import type { Blend } from 'texpatch';
import type { Layer, Place } from 'texpatch/layers';
import { MAP_NAMES } from '../document/maps.ts';
import type { Material } from '../document/material.ts';
import { layersIn } from '../document/outline.ts';
import { type Work, work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import * as pen from '../tools/pen.ts';
import { writes } from '../tools/settings.ts';
import { texelFor } from '../tools/targets.ts';
import { command } from './steps.ts';

const FAILURE = 'The layers could not be changed';

export const siblingsOf = ({ stack }: Material, layer: Layer): readonly Layer[] =>
  (layer.parent ?? stack).layers;

/** An opened image has `replace`, to keep the colour under its clear texels. Only at the bottom does that look like `over`. */
function keepReplaceAtBottom({ stack }: Material): void {
  for (const layer of layersIn(stack)) {
    const plain = layer === stack.layers[0] && layer.opacity === 1 && !layer.mask;
    if (layer.blend === 'replace' && !plain) layer.blend = 'over';
  }
}

/** One undo step. A layer that `edit` returns becomes the current one. */
export const editLayers = (edit: (material: Material, current: Work) => unknown): Promise<void> =>
  command(FAILURE, (current) => {
    const material = current.material.value;
    current.step(() => {
      const made = edit(material, current);
      keepReplaceAtBottom(material);
      if (material.layers.includes(made as Layer)) material.choose(made as Layer);
    });
  });

/** For a slider: changes that show at once, and that the next `editLayers` makes one step of. */
export const adjustLayers = (edit: () => void): Promise<void> =>
  attempt(FAILURE, () => {
    if (!work.value || !pen.ready.value) return;
    pen.settle();
    edit();
    keepReplaceAtBottom(work.value.material.value);
  });

function aboveCurrent(material: Material): Place {
  const layer = material.layer.value;
  if (!layer) return {};
  if (layer.kind === 'group') return { parent: layer };
  return { parent: layer.parent, index: siblingsOf(material, layer).indexOf(layer) + 1 };
}

function freshName({ layers }: Material, stem: string): string {
  let number = 1;
  while (layers.some(({ name }) => name === `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** The brush's material, on the maps that are turned on. */
export function fillColours(material: Material): Record<string, number[]> {
  const maps = material.shell ? MAP_NAMES.filter((map) => writes[map].value) : ['color' as const];
  return Object.fromEntries(
    maps.map((map) => [map, texelFor({ map, depth: material.depthOf(map) })]),
  );
}

export const addLayer = (): Promise<void> =>
  editLayers((it) => it.stack.add({ name: freshName(it, 'Layer'), ...aboveCurrent(it) }));

export const addFillLayer = (): Promise<void> =>
  editLayers((it) =>
    it.stack.addFill({ name: freshName(it, 'Fill'), colors: fillColours(it), ...aboveCurrent(it) }),
  );

/** Puts a layer in a new group. */
export const groupLayer = (layer: Layer): Promise<void> =>
  editLayers((material) => {
    const place = { parent: layer.parent, index: siblingsOf(material, layer).indexOf(layer) };
    const parent = material.stack.addGroup({
      name: freshName(material, 'Group'),
      passThrough: true,
      ...place,
    });
    material.stack.move(layer, { parent });
  });

export const toggleMask = (layer: Layer): Promise<void> =>
  editLayers((material) => {
    if (layer.mask) layer.removeMask();
    else layer.addMask();
    material.choose(layer, layer.mask !== undefined);
  });

/** A group merges by itself. */
export const mergeDown = (layer: Layer): Promise<void> =>
  editLayers((material) => {
    const siblings = siblingsOf(material, layer);
    const index = siblings.indexOf(layer);
    return material.stack.merge(
      layer.kind === 'group' ? [layer] : siblings.slice(Math.max(index - 1, 0), index + 1),
    );
  });

/** A blend of colours would spoil the other maps, which stay on `over`. */
export const setBlend = (layer: Layer, blend: Blend): Promise<void> =>
  editLayers(({ maps }) => {
    const others = [...maps.keys()].filter((map) => map !== 'color');
    Object.assign(layer, { blend, blends: Object.fromEntries(others.map((map) => [map, 'over'])) });
    if (layer.kind === 'group') layer.passThrough = false;
  });

export type Side = 'above' | 'below' | 'inside';

export const moveLayer = (layer: Layer, side: Side, target: Layer): Promise<void> =>
  editLayers((material) => {
    const { stack } = material;
    if (layer === target || layersIn(layer).includes(target)) return;
    if (side === 'inside' && target.kind === 'group') return stack.move(layer, { parent: target });
    const others = siblingsOf(material, target).filter((it) => it !== layer);
    stack.move(layer, {
      parent: target.parent ?? stack,
      index: others.indexOf(target) + Number(side !== 'below'),
    });
  });

/** One row up or down the panel, which leads into and out of groups. */
export function stepLayer(
  material: Material,
  layer: Layer,
  up: boolean,
): Promise<void> | undefined {
  const siblings = siblingsOf(material, layer);
  const neighbour = siblings[siblings.indexOf(layer) + (up ? 1 : -1)];
  const side = up ? 'above' : 'below';
  if (!neighbour) return layer.parent && moveLayer(layer, side, layer.parent);
  if (neighbour.kind !== 'group') return moveLayer(layer, side, neighbour);
  const [lowest] = neighbour.layers;
  return up && lowest ? moveLayer(layer, 'below', lowest) : moveLayer(layer, 'inside', neighbour);
}
