// Which property of a three.js material holds each kind of map, and what stands for a missing one.

import type { Color, Material, MeshStandardMaterial } from 'three/webgpu';
import type { Blank, MapSlot } from '../adopt/engine-model.ts';
import { valueAt } from '../adopt/slot.ts';

type Standard = MeshStandardMaterial;

interface Kind {
  readonly path: string;
  /** The property of a node material that overrides the map. */
  readonly node: string;
  readonly channels?: string;
  blank(material: Standard): Blank<Material>;
}

/** A colour moves into its map. One that is brighter than white cannot, and stays a factor. */
function colourBlank(material: Standard, name: 'color' | 'emissive'): Blank<Material> {
  const factor: Color | undefined = material[name];
  if (!factor || Math.max(factor.r, factor.g, factor.b) > 1)
    return { colour: [1, 1, 1], srgb: true };
  const colour = factor.clone().convertLinearToSRGB().toArray();
  return { colour, srgb: true, install: (own) => (own as Standard)[name].setScalar(1) };
}

function factorBlank(material: Standard, name: 'roughness' | 'metalness'): Blank<Material> {
  const value = Math.min(Math.max(material[name], 0), 1);
  return { colour: [value, value, value], install: (own) => Object.assign(own, { [name]: 1 }) };
}

/** A new map is not flipped, so v runs down it. glTF's tangents allow for that, and three.js's derived ones do not. */
const NORMAL_BLANK: Blank<Material> = {
  colour: [0.5, 0.5, 1],
  install(own, tangents) {
    const { normalScale } = own as Standard;
    if (!tangents) normalScale.y = -Math.abs(normalScale.y);
  },
};

const KINDS: Readonly<Record<string, Kind>> = {
  color: { path: 'map', node: 'colorNode', blank: (it) => colourBlank(it, 'color') },
  emissive: {
    path: 'emissiveMap',
    node: 'emissiveNode',
    blank: (it) => colourBlank(it, 'emissive'),
  },
  normal: { path: 'normalMap', node: 'normalNode', blank: () => NORMAL_BLANK },
  occlusion: { path: 'aoMap', node: 'aoNode', channels: 'r', blank: () => ({ colour: [1, 1, 1] }) },
  roughness: {
    path: 'roughnessMap',
    node: 'roughnessNode',
    channels: 'g',
    blank: (it) => factorBlank(it, 'roughness'),
  },
  metalness: {
    path: 'metalnessMap',
    node: 'metalnessNode',
    channels: 'b',
    blank: (it) => factorBlank(it, 'metalness'),
  },
};

export function slotOf(material: Material, map: string): MapSlot<Material> | undefined {
  if (!Object.hasOwn(KINDS, map)) return { path: map };
  const { path, node, channels, blank } = KINDS[map];
  if (!(path in material) || valueAt(material, node)) return undefined;
  // A new normal map would switch a bump map off.
  if (map === 'normal' && (material as Standard).bumpMap) return { path };
  const made = blank(material as Standard);
  const install = (own: Material, tangents: boolean): void => {
    made.install?.(own, tangents);
    own.needsUpdate = true;
  };
  return { path, channels, blank: { ...made, install } };
}
