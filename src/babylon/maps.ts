// Which property of a Babylon.js material holds each kind of map, and what stands for a missing one.

import type { Color3, Material, PBRMaterial } from '@babylonjs/core';
import type { Blank, MapSlot } from '../adopt/engine-model.ts';
import { valueAt } from '../adopt/slot.ts';
import { COLOUR_SLOTS } from './textures.ts';

type Slot = MapSlot<Material> | undefined;

const WHITE = [1, 1, 1];

const firstIn = (material: Material, paths: readonly string[]): string | undefined =>
  paths.find((path) => path in material);

/** A PBR material's colour moves into its map. One that is brighter than white cannot, and stays. */
function colourBlank(material: Material, name: string | undefined): Blank<Material> {
  const factor = name === undefined ? undefined : (valueAt(material, name) as Color3);
  if (!factor || Math.max(...factor.asArray()) > 1) return { colour: WHITE, srgb: true };
  const white = factor.clone().set(1, 1, 1);
  const exact = material.getScene().getEngine().useExactSrgbConversions;
  return {
    colour: factor.toGammaSpace(exact).asArray(),
    srgb: true,
    install: (own) => Object.assign(own, { [name as string]: white }),
  };
}

/** It is read as Babylon.js reads the normal map of a glTF. */
const NORMAL_BLANK: Blank<Material> = {
  colour: [0.5, 0.5, 1],
  install(own) {
    const { useRightHandedSystem } = own.getScene();
    Object.assign(own, {
      invertNormalMapX: !useRightHandedSystem,
      invertNormalMapY: useRightHandedSystem,
    });
  },
};

/** Roughness and metalness share a texture. */
function packedSlot(material: Material, map: 'roughness' | 'metalness'): Slot {
  const pbr = material as PBRMaterial;
  const path = firstIn(material, ['metallicTexture', 'metallicRoughnessTexture']);
  if (!path) return undefined;
  const configurable = path === 'metallicTexture';
  if (configurable && pbr.metallicTexture) {
    if (map === 'metalness')
      return { path, channels: pbr.useMetallnessFromMetallicTextureBlue ? 'b' : 'r' };
    // A decal's alpha is its coverage, so it cannot also be a roughness.
    const inGreen =
      pbr.useRoughnessFromMetallicTextureGreen && !pbr.useRoughnessFromMetallicTextureAlpha;
    return inGreen ? { path, channels: 'g' } : undefined;
  }
  // With neither factor, a `PBRMaterial` is of the specular and glossiness kind.
  if (configurable && (pbr.metallic ?? pbr.roughness ?? undefined) === undefined) return undefined;
  const layout = configurable && {
    useRoughnessFromMetallicTextureAlpha: false,
    useRoughnessFromMetallicTextureGreen: true,
    useMetallnessFromMetallicTextureBlue: true,
  };
  const blank: Blank<Material> = {
    colour: [1, pbr.roughness ?? 1, pbr.metallic ?? 1].map((it) => Math.min(Math.max(it, 0), 1)),
    install: (own) => Object.assign(own, layout, { metallic: 1, roughness: 1 }),
  };
  return { path, channels: map === 'roughness' ? 'g' : 'b', blank };
}

export function slotOf(material: Material, map: string): Slot {
  const among = (paths: readonly string[], blank: Blank<Material>, channels?: string): Slot => {
    const path = firstIn(material, paths);
    return path === undefined ? undefined : { path, blank, channels };
  };
  switch (map) {
    case 'color':
      return among(
        COLOUR_SLOTS,
        colourBlank(material, firstIn(material, ['albedoColor', 'baseColor'])),
      );
    case 'emissive': {
      // A standard material adds its emissive map to its colour, where a PBR one multiplies.
      const adds = 'diffuseTexture' in material && 'specularPower' in material;
      const black = { colour: [0, 0, 0], srgb: true };
      return among(['emissiveTexture'], adds ? black : colourBlank(material, 'emissiveColor'));
    }
    case 'normal':
      return among(['bumpTexture', 'normalTexture'], NORMAL_BLANK);
    case 'occlusion': {
      const inRed = 'occlusionTexture' in material || valueAt(material, 'useAmbientInGrayScale');
      const paths = ['ambientTexture', 'occlusionTexture'];
      return among(paths, { colour: WHITE }, inRed ? 'r' : undefined);
    }
    case 'roughness':
    case 'metalness':
      return packedSlot(material, map);
    default:
      return { path: map };
  }
}
