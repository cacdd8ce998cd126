// Changes which material a primitive has, where an export needs that.

import type { Gltf, Material, Primitive } from './schema.ts';
import { hasTriangles, uvSetOf } from './topology.ts';

export const primitivesOf = ({ meshes = [] }: Gltf): Primitive[] =>
  meshes.flatMap(({ primitives = [] }) => primitives);

export const isPaintable = (primitive: Primitive): boolean =>
  hasTriangles(primitive) && uvSetOf(primitive) !== undefined;

function addMaterial(json: Gltf, material: Material): number {
  json.materials ??= [];
  return json.materials.push(material) - 1;
}

/** Gives a new default material to the primitives that have UVs and no material. */
export function addDefaultMaterial(json: Gltf): number {
  const index = addMaterial(json, {});
  for (const primitive of primitivesOf(json).filter(isPaintable)) primitive.material ??= index;
  return index;
}

/**
 * Gives a copy of a material to its primitives that have no UVs, before it gains a texture. A
 * textured material on such a primitive is invalid.
 */
export function detachUnmapped(json: Gltf, index: number, material: Material): void {
  const users = primitivesOf(json)
    .filter((primitive) => uvSetOf(primitive) === undefined)
    .flatMap((it) => [it, ...(it.extensions?.KHR_materials_variants?.mappings ?? [])])
    .filter((user) => user.material === index);
  if (users.length === 0) return;
  const copy = addMaterial(json, JSON.parse(JSON.stringify(material)));
  for (const user of users) user.material = copy;
}
