// Exports a GLB with edited images. It patches the JSON and moves buffer views, and decodes nothing,
// so compressed geometry, animations and unknown extensions stay as they are.

import { addDefaultMaterial, detachUnmapped, isPaintable, primitivesOf } from './assign.ts';
import { loadAsset } from './buffers.ts';
import { type Bytes, bytesOf, parseGlb } from './container.ts';
import { ImageWriter } from './image-writer.ts';
import {
  materialOf,
  NO_MATERIAL,
  type SlotSource,
  sourceFinder,
  textureOf,
  uvMappingOf,
} from './materials.ts';
import { type OnProgress, progressCounter } from './progress.ts';
import { repack } from './repack.ts';
import type { Gltf, Material, TextureInfo } from './schema.ts';
import { imageTypeOf } from './signature.ts';
import { SLOT_FIELDS } from './slots.ts';
import { uvSetOf } from './topology.ts';
import type { ImageEdit, Slot } from './types.ts';

/** A material that is edited, and what its slots showed before any edit. */
interface Target {
  readonly index: number;
  readonly material: Material;
  readonly sources: Record<Slot, SlotSource>;
}

async function checkedBytes({ image, slot, factor }: ImageEdit): Promise<Bytes> {
  const { length } = SLOT_FIELDS[slot].factor({});
  if (factor && (factor.length !== length || !factor.every(Number.isFinite))) {
    throw new Error(`The ${slot} factor must be ${length} finite numbers, not [${factor}].`);
  }
  const bytes = await bytesOf(image);
  if (['image/png', 'image/jpeg'].includes(imageTypeOf(bytes) ?? '')) return bytes;
  throw new Error(`The ${slot} image must be a PNG or a JPEG.`);
}

/** Stores an edit's image, over the old one if nothing else shows that, and gives its index. */
function storeImage(
  writer: ImageWriter,
  targets: readonly Target[],
  slot: Slot,
  bytes: Bytes,
): number {
  const old = targets[0].sources[slot].image;
  const infos = targets.flatMap(({ material }) => [
    SLOT_FIELDS[slot].texture(material),
    // Occlusion is the R channel of such an image, which the editor keeps.
    slot === 'metallicRoughness' ? material.occlusionTexture : undefined,
  ]);
  if (old === undefined || !writer.references.isOnlyUsedBy(old, new Set(infos))) {
    return writer.add(bytes);
  }
  writer.replace(old, bytes);
  return old;
}

/** The texture that shows an image through a sampler. It is added if there is none. */
function textureFor(json: Gltf, source: number, sampler: number | undefined): number {
  json.textures ??= [];
  const found = json.textures.findIndex((it) => it.source === source && it.sampler === sampler);
  if (found >= 0) return found;
  return json.textures.push({ ...(sampler !== undefined && { sampler }), source }) - 1;
}

/** The fields of a texture info that give an empty slot the UVs that it was painted with. */
function borrowedMapping(json: Gltf, { index, sources }: Target, slot: Slot): Partial<TextureInfo> {
  const { mappedBy } = sources[slot];
  const primitive = primitivesOf(json).find((it) => it.material === index && isPaintable(it));
  const texCoord = primitive && uvSetOf(primitive, uvMappingOf(mappedBy).texCoord);
  const { texCoord: _, ...transform } = mappedBy?.extensions?.KHR_texture_transform ?? {};
  const isTransformed = Object.keys(transform).length > 0;
  return {
    ...(texCoord ? { texCoord } : {}),
    ...(isTransformed && { extensions: { KHR_texture_transform: transform } }),
  };
}

function showImage(json: Gltf, target: Target, slot: Slot, image: number): void {
  const { material, sources } = target;
  const { image: old, mappedBy } = sources[slot];
  if (old === image) return;
  const index = textureFor(json, image, mappedBy && textureOf(json, mappedBy).sampler);
  const info = SLOT_FIELDS[slot].texture(material);
  // An image that could not be read may have had UVs of its own, which it was not painted with.
  const { texCoord: _, extensions: __, ...unmapped } = info ?? {};
  const fields = old === undefined ? { ...unmapped, ...borrowedMapping(json, target, slot) } : info;
  SLOT_FIELDS[slot].setTexture(material, { ...fields, index });
}

export async function writeGlb(
  glb: Blob,
  allEdits: readonly ImageEdit[],
  onProgress: OnProgress,
): Promise<Blob> {
  const edits = allEdits.filter(({ materials }) => materials.length > 0);
  if (edits.length === 0) return glb;
  const asset = loadAsset(parseGlb(await bytesOf(glb)));
  const { json } = asset;
  onProgress(0.2);

  const findSources = sourceFinder(asset);
  const targets = new Map<number, Target>();
  // In descending order, so that an index past the file's materials is refused before one is added.
  for (const key of [...new Set(edits.flatMap((it) => it.materials))].sort((a, b) => b - a)) {
    const index = key === NO_MATERIAL ? addDefaultMaterial(json) : key;
    const material = materialOf(json, index);
    const sources = findSources(material);
    targets.set(key, { index, material, sources });
    const gainsTexture = edits.some(
      ({ materials, slot }) => materials.includes(key) && sources[slot].image === undefined,
    );
    if (gainsTexture) detachUnmapped(json, index, material);
  }

  const writer = new ImageWriter(json);
  const advance = progressCounter(onProgress, edits.length, [0.2, 0.9]);
  for (const edit of edits) {
    const { slot, factor } = edit;
    const edited = edit.materials.map((key) => targets.get(key) as Target);
    const image = storeImage(writer, edited, slot, await checkedBytes(edit));
    for (const target of edited) {
      showImage(json, target, slot, image);
      if (factor) SLOT_FIELDS[slot].setFactor(target.material, factor);
    }
    advance(1);
  }
  const result = repack(asset, writer.contents);
  onProgress(1);
  return result;
}
