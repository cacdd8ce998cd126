// Where a material's JSON keeps the texture and the factors of each slot.

import type { Material, TextureInfo } from './schema.ts';
import type { Slot } from './types.ts';

interface SlotFields {
  texture(material: Material): TextureInfo | undefined;
  setTexture(material: Material, info: TextureInfo): void;
  factor(material: Material): number[];
  /** The slot must have a texture. */
  setFactor(material: Material, factor: readonly number[]): void;
}

function setPbr(material: Material, fields: Material['pbrMetallicRoughness']): void {
  material.pbrMetallicRoughness = { ...material.pbrMetallicRoughness, ...fields };
}

export const SLOT_FIELDS: Readonly<Record<Slot, SlotFields>> = {
  color: {
    texture: (it) => it.pbrMetallicRoughness?.baseColorTexture,
    setTexture: (it, baseColorTexture) => setPbr(it, { baseColorTexture }),
    factor: (it) => it.pbrMetallicRoughness?.baseColorFactor?.slice(0, 4) ?? [1, 1, 1, 1],
    setFactor: (it, factor) => setPbr(it, { baseColorFactor: [...factor] }),
  },
  normal: {
    texture: (it) => it.normalTexture,
    setTexture: (it, normalTexture) => Object.assign(it, { normalTexture }),
    factor: (it) => [it.normalTexture?.scale ?? 1],
    setFactor: (it, [scale]) => Object.assign(it.normalTexture as TextureInfo, { scale }),
  },
  metallicRoughness: {
    texture: (it) => it.pbrMetallicRoughness?.metallicRoughnessTexture,
    setTexture: (it, metallicRoughnessTexture) => setPbr(it, { metallicRoughnessTexture }),
    factor: ({ pbrMetallicRoughness: pbr }) => [
      pbr?.roughnessFactor ?? 1,
      pbr?.metallicFactor ?? 1,
    ],
    setFactor: (it, [roughnessFactor, metallicFactor]) =>
      setPbr(it, { roughnessFactor, metallicFactor }),
  },
  emissive: {
    texture: (it) => it.emissiveTexture,
    setTexture: (it, emissiveTexture) => Object.assign(it, { emissiveTexture }),
    factor: (it) => it.emissiveFactor?.slice(0, 3) ?? [0, 0, 0],
    setFactor: (it, factor) => Object.assign(it, { emissiveFactor: [...factor] }),
  },
};

export const SLOTS = Object.keys(SLOT_FIELDS) as readonly Slot[];

export const mapSlots = <Value>(each: (slot: Slot) => Value): Record<Slot, Value> =>
  Object.fromEntries(SLOTS.map((slot) => [slot, each(slot)])) as Record<Slot, Value>;
