// What a material shows in each slot, and by which UVs. Reading and writing both ask here, so that a
// new texture is mapped as it was painted.

import { type Asset, bytesOfImage } from './buffers.ts';
import { itemOf } from './json.ts';
import type { Gltf, Material, Texture, TextureInfo } from './schema.ts';
import { IMAGE_TYPES, imageTypeOf } from './signature.ts';
import { mapSlots, SLOT_FIELDS, SLOTS } from './slots.ts';
import type { Slot, TextureSet, WrapMode } from './types.ts';

/** Stands for the default material of primitives that name none. */
export const NO_MATERIAL = -1;

const WRAP_MODES: Readonly<Record<number, WrapMode>> = { 33071: 'clamp', 33648: 'mirror' };

export interface UvMapping {
  readonly texCoord: number;
  /** Two rows of three, which take (u, v, 1) to the texture. */
  readonly matrix: readonly number[];
}

export interface SlotSource {
  /** The index of its image, if it has one that can be decoded. */
  readonly image: number | undefined;
  /** Whose UVs and sampler it uses: its own if it has an image, or else the first such slot's. */
  readonly mappedBy: TextureInfo | undefined;
}

/** All that decides whether two materials are painted as one. */
export interface Appearance
  extends Pick<TextureSet, 'alphaMode' | 'alphaCutoff' | 'emissiveStrength'> {
  readonly slots: Record<
    Slot,
    { image: number | undefined; mapping: UvMapping; wrap: [WrapMode, WrapMode]; factor: number[] }
  >;
}

export const materialOf = (json: Gltf, index: number): Material =>
  index === NO_MATERIAL ? {} : itemOf(json.materials, index, 'material');

export function materialName(json: Gltf, index: number): string {
  const { name } = materialOf(json, index);
  if (typeof name === 'string' && name.trim()) return name.trim();
  // No material is numbered as the one that an export adds for it.
  return `Material ${1 + (index === NO_MATERIAL ? (json.materials?.length ?? 0) : index)}`;
}

export const textureOf = (json: Gltf, { index }: TextureInfo): Texture =>
  itemOf(json.textures, index, 'texture');

/** A texture's images: its own, and those that its extensions offer instead. */
export const sourcesOf = (texture: Texture): number[] =>
  [texture, ...Object.values(texture.extensions ?? {})].flatMap(({ source }) => source ?? []);

/** Finds each slot's source. It reads an image's type once, which for a data URI is costly. */
export function sourceFinder(asset: Asset): (material: Material) => Record<Slot, SlotSource> {
  const ranks = new Map<number, number>();
  function rankOf(image: number): number {
    const rank =
      ranks.get(image) ?? IMAGE_TYPES.indexOf(imageTypeOf(bytesOfImage(asset, image)) ?? '');
    ranks.set(image, rank);
    return rank;
  }
  const bestImage = (info: TextureInfo): number | undefined =>
    sourcesOf(textureOf(asset.json, info))
      .filter((image) => rankOf(image) >= 0)
      .sort((a, b) => rankOf(a) - rankOf(b))[0];

  return (material) => {
    const infos = mapSlots((slot) => SLOT_FIELDS[slot].texture(material));
    const images = mapSlots((slot) => infos[slot] && bestImage(infos[slot]));
    const first = SLOTS.find((slot) => images[slot] !== undefined);
    return mapSlots((slot) => ({
      image: images[slot],
      mappedBy: images[slot] === undefined ? first && infos[first] : infos[slot],
    }));
  };
}

export function uvMappingOf(info: TextureInfo | undefined): UvMapping {
  const transform = info?.extensions?.KHR_texture_transform ?? {};
  const { offset: [x, y] = [0, 0], scale: [width, height] = [1, 1], rotation = 0 } = transform;
  // Engines differ in the last bits of a sine, which rounding to float32 removes.
  const [cos, sin] = [Math.fround(Math.cos(rotation)), Math.fround(Math.sin(rotation))];
  return {
    texCoord: transform.texCoord ?? info?.texCoord ?? 0,
    matrix: [cos * width, sin * height, x, -sin * width, cos * height, y],
  };
}

function wrapOf(json: Gltf, info: TextureInfo | undefined): [WrapMode, WrapMode] {
  const sampler = info && textureOf(json, info).sampler;
  const { wrapS = 0, wrapT = 0 } =
    sampler === undefined ? {} : itemOf(json.samplers, sampler, 'sampler');
  return [WRAP_MODES[wrapS] ?? 'repeat', WRAP_MODES[wrapT] ?? 'repeat'];
}

export function appearanceOf(
  json: Gltf,
  material: Material,
  sources: Record<Slot, SlotSource>,
): Appearance {
  const { alphaMode, alphaCutoff = 0.5, extensions } = material;
  return {
    slots: mapSlots((slot) => ({
      image: sources[slot].image,
      mapping: uvMappingOf(sources[slot].mappedBy),
      wrap: wrapOf(json, sources[slot].mappedBy),
      factor: SLOT_FIELDS[slot].factor(material),
    })),
    alphaMode: alphaMode === 'MASK' || alphaMode === 'BLEND' ? alphaMode : 'OPAQUE',
    alphaCutoff: alphaMode === 'MASK' ? alphaCutoff : 0.5,
    emissiveStrength: extensions?.KHR_materials_emissive_strength?.emissiveStrength ?? 1,
  };
}
