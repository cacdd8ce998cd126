// Reads a GLB into texture sets.

import { type Asset, bytesOfImage, loadAsset } from './buffers.ts';
import { bytesOf, parseGlb } from './container.ts';
import type { Decoders } from './decoders.ts';
import { decodeDraws } from './draws.ts';
import { OTHER_WORKFLOWS, unknownAmong } from './extensions.ts';
import {
  type Appearance,
  appearanceOf,
  materialName,
  materialOf,
  NO_MATERIAL,
  sourceFinder,
  type UvMapping,
} from './materials.ts';
import { type Draw, mergeGeometry, mergeUvs, triangleCountOf } from './merge.ts';
import { type OnProgress, progressCounter } from './progress.ts';
import type { Gltf } from './schema.ts';
import { imageTypeOf } from './signature.ts';
import { mapSlots, SLOT_FIELDS, SLOTS } from './slots.ts';
import { normalFormatOf } from './tangents.ts';
import { uvSetOf } from './topology.ts';
import type { ModelData, SlotData, TextureSet } from './types.ts';

/** A texture set before its geometry is merged. */
interface Group {
  readonly appearance: Appearance;
  readonly materials: number[];
  readonly draws: Draw[];
}

const hasUvs = ({ primitive }: Draw): boolean => uvSetOf(primitive.json) !== undefined;

/** In the order of the file's materials, and then those with none. */
function byMaterial(draws: readonly Draw[]): [number, Draw[]][] {
  const groups = new Map<number, Draw[]>();
  for (const draw of draws) {
    const { material = NO_MATERIAL } = draw.primitive.json;
    if (!groups.has(material)) groups.set(material, []);
    groups.get(material)?.push(draw);
  }
  const rank = (material: number): number => (material === NO_MATERIAL ? Infinity : material);
  return [...groups].sort(([a], [b]) => rank(a) - rank(b));
}

function byAppearance(asset: Asset, draws: readonly Draw[], warnings: Set<string>): Group[] {
  const { json } = asset;
  const findSources = sourceFinder(asset);
  const groups = new Map<string, Group>();
  for (const [index, ownDraws] of byMaterial(draws)) {
    const [material, name] = [materialOf(json, index), materialName(json, index)];
    const sources = findSources(material);
    const isUnreadable = SLOTS.some(
      (slot) => SLOT_FIELDS[slot].texture(material) && sources[slot].image === undefined,
    );
    if (isUnreadable) warnings.add(`“${name}” is shown without an image that cannot be read.`);
    for (const [extension, effect] of Object.entries(OTHER_WORKFLOWS)) {
      if (material.extensions?.[extension]) warnings.add(`“${name}” ${effect}.`);
    }
    const appearance = appearanceOf(json, material, sources);
    const key = JSON.stringify(appearance);
    const group = groups.get(key) ?? { appearance, materials: [], draws: [] };
    groups.set(key, group);
    group.materials.push(index);
    for (const draw of ownDraws) group.draws.push(draw);
  }
  return [...groups.values()];
}

function uniqueNames(json: Gltf, groups: readonly Group[]): string[] {
  const taken = new Set<string>();
  for (const { materials } of groups) {
    const base = [...new Set(materials.map((index) => materialName(json, index)))].join(', ');
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base} (${copy})`;
    taken.add(name);
  }
  return [...taken];
}

/** Makes one Blob for an image, however many slots show it. */
function imageReader(asset: Asset): (index: number) => NonNullable<SlotData['image']> {
  const images = new Map<number, Blob>();
  return (index) => {
    let data = images.get(index);
    if (!data) {
      const bytes = bytesOfImage(asset, index);
      data = new Blob([bytes], { type: imageTypeOf(bytes) as string });
      images.set(index, data);
    }
    return { index, data, type: data.type };
  };
}

/** Gives one array for all mappings that come to equal UVs. */
function uvReader(
  draws: readonly Draw[],
  warnings: Set<string>,
): (mapping: UvMapping) => Float32Array {
  const known = new Map<string, Float32Array>();
  return (mapping) => {
    const key = JSON.stringify(mapping);
    if (!known.has(key)) {
      const uvs = mergeUvs(draws, mapping, warnings);
      const equal = [...known.values()].find((other) => other.every((it, i) => it === uvs[i]));
      known.set(key, equal ?? uvs);
    }
    return known.get(key) as Float32Array;
  };
}

export async function readGlb(
  glb: Blob,
  decoders: Decoders,
  onProgress: OnProgress,
): Promise<ModelData> {
  const asset = loadAsset(parseGlb(await bytesOf(glb)));
  const { json } = asset;
  onProgress(0.1);
  const warnings = new Set<string>();
  const unknown = unknownAmong([
    ...(json.extensionsUsed ?? []),
    ...(json.extensionsRequired ?? []),
  ]);
  for (const name of unknown) warnings.add(`${name} is not shown here. An export keeps it.`);

  const draws = await decodeDraws(asset, decoders, warnings, (done) => onProgress(0.1 + done / 2));
  const groups = byAppearance(asset, draws.filter(hasUvs), warnings);
  if (groups.length === 0) throw new Error('The model has no UV coordinates. Unwrap it first.');

  const advance = progressCounter(onProgress, triangleCountOf(draws), [0.6, 1]);
  const names = uniqueNames(json, groups);
  const readImage = imageReader(asset);
  const sets = groups.map(({ appearance, materials, draws }, i): TextureSet => {
    const readUvs = uvReader(draws, warnings);
    return {
      ...appearance,
      ...mergeGeometry(draws, advance),
      name: names[i],
      normalFormat: normalFormatOf(draws, appearance.slots.normal.mapping.texCoord),
      materials,
      doubleSided: materials.some((index) => materialOf(json, index).doubleSided === true),
      slots: mapSlots((slot) => {
        const { image, mapping, wrap, factor } = appearance.slots[slot];
        const uvs = readUvs(mapping);
        return { ...(image !== undefined && { image: readImage(image) }), uvs, wrap, factor };
      }),
    };
  });
  const others = byMaterial(draws.filter((draw) => !hasUvs(draw))).map(([index, draws]) => ({
    ...mergeGeometry(draws, advance),
    color: SLOT_FIELDS.color.factor(materialOf(json, index)),
  }));
  onProgress(1);
  return { sets, others, warnings: [...warnings] };
}
