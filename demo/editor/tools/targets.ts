// What the tools write to: the surfaces of a material's current layer, or its mask.

import type { Editable } from 'texpatch';
import type { LayerSurface } from 'texpatch/layers';
import type { UvLayout } from 'texpatch/mesh';
import { type Depth, texelOf, toByte } from '../common/colour.ts';
import { FLAT_NORMAL, MAP_NAMES, type MapName } from '../document/maps.ts';
import type { Material } from '../document/material.ts';
import type { Work } from '../document/work.ts';
import { hint } from '../feedback/notices.ts';
import { selection } from './selection.ts';
import { colour, paint, unlocked, writes } from './settings.ts';

export interface Target {
  readonly material: Material;
  readonly surface: LayerSurface;
  readonly map: MapName | 'mask';
  readonly depth: Depth;
  readonly channels: string | undefined;
}

/** Why a material takes no paint: a title, and what to do about it. */
type Obstacle = readonly [title: string, detail: string];

function findTargets(
  { model, map: shown }: Work,
  material: Material,
  flat: boolean,
): Target[] | Obstacle {
  const layer = material.layer.value;
  if (!layer) return ['There is no layer', 'Add one to paint on.'];
  for (let it: typeof layer | undefined = layer; it; it = it.parent)
    if (!it.visible) return [`${it.name} is hidden`, 'Show it, or choose another layer.'];
  if (selection.value && selection.value.material !== material)
    return ['The selection is on another material', 'Deselect to paint here.'];
  if (layer.mask && (material.onMask.value || layer.kind !== 'paint'))
    return [{ material, surface: layer.mask, map: 'mask', depth: '8-bit', channels: undefined }];
  if (layer.kind !== 'paint')
    return [`${layer.name} takes no paint`, 'Give it a mask, or choose another layer.'];
  const { shell } = material;
  // In the flat view, a map with other UVs would get the paint somewhere else on the model.
  const linesUp = (map: MapName): boolean =>
    !flat || shell?.uvsOf(map) === shell?.uvsOf(shown.value);
  const maps = model
    ? MAP_NAMES.filter((map) => writes[map].value && linesUp(map))
    : ['color' as const];
  if (maps.length === 0) return ['No map is turned on', 'Turn one on under Material.'];
  const targets = maps.map((map) => ({
    material,
    surface: layer.surfaces[map],
    map,
    depth: material.depthOf(map),
    channels: map === 'color' ? unlocked.value : undefined,
  }));
  const open = targets.filter(({ channels }) => channels !== '');
  return open.length > 0
    ? open
    : ['Every channel is locked', 'Unlock one under Channels to use this tool.'];
}

/** If there are none, the user is told why, unless it is `quiet`. */
export function targetsOf(
  work: Work,
  material: Material,
  { flat = false, quiet = false },
): Target[] {
  const found = findTargets(work, material, flat);
  if (typeof found[0] !== 'string') return found as Target[];
  if (!quiet) hint(...(found as Obstacle));
  return [];
}

/** What the brush lays on a map. On a mask it shows the layer. */
export function texelFor({ map, depth }: Pick<Target, 'map' | 'depth'>): number[] {
  if (map === 'color') return texelOf(colour.value, depth);
  if (map === 'emissive') return texelOf(paint.emission.value, depth);
  if (map === 'normal') return FLAT_NORMAL;
  const grey = map === 'mask' ? 255 : toByte(paint[map].value);
  return [grey, grey, grey, 255];
}

export const maskFor = ({ surface }: Target): Editable | undefined =>
  selection.value?.maskFor(surface);

/** A smaller mip level shows no seam if the padding is about as wide as one of its texels. */
export function onMesh({ material, map, surface }: Target): {
  layout: UvLayout | undefined;
  padding: number;
} {
  return {
    layout: map === 'mask' ? undefined : material.shell?.layouts.get(map),
    padding: Math.min(Math.max(Math.round(surface.width / 128), 4), 16),
  };
}

/** How long a texel of a material's shown map is on the model. Tools have their sizes in those. */
export function texelLength({ map }: Work, material: Material): number {
  const { width, height } = material.output(map.value);
  return (material.shell?.uvLength ?? 1) / Math.sqrt(width * height);
}
