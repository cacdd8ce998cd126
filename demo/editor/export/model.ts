// The model as a GLB, in which only the images that were painted have changed. Those get no colour tags, which glTF ignores.

import type { Texels } from 'texpatch';
import { encodeImage } from 'texpatch/image';
import { MAP_NAMES, PACKED, SLOTS } from '../document/maps.ts';
import type { Material } from '../document/material.ts';
import type { Model } from '../document/snapshot.ts';
import type { MapStart } from '../document/upload.ts';
import type { Work } from '../document/work.ts';
import { type Progress, partOf } from '../feedback/tasks.ts';
import { type ImageEdit, type Slot, writeModel } from '../gltf/index.ts';
import { factorsOf, mapStart, slotStart } from '../model/originals.ts';
import type { Shell } from '../model/shell.ts';

const ALL_SLOTS = [...new Set(Object.values(SLOTS))];

function isUnchanged(texels: Texels, start: MapStart): boolean {
  const [first, period] =
    'data' in start ? [start.data, start.data.length] : [start.texel ?? [], 4];
  for (let i = 0; i < texels.length; i++) if (texels[i] !== first[i % period]) return false;
  return true;
}

/** The other channels keep what they had, which is often occlusion. */
async function encodePacked(
  material: Material,
  start: MapStart,
  progress: Progress,
): Promise<Blob> {
  const { width, height } = start;
  const packed = material.stack.patcher.createSurface({
    width,
    height,
    components: 3,
    label: 'export',
  });
  if ('data' in start) packed.write({ width, height, data: start.data });
  else packed.fill(start.texel ?? []);
  for (const [map, channels] of Object.entries(PACKED))
    packed.apply(material.output(map as keyof typeof PACKED), { channels });
  return encodeImage(packed, progress).finally(() => packed.destroy());
}

async function editOf(
  material: Material,
  slot: Slot,
  model: Model,
  progress: Progress,
): Promise<ImageEdit[]> {
  const { set } = material.shell as Shell;
  const maps = MAP_NAMES.filter((map) => SLOTS[map] === slot);
  const start = await slotStart(set, slot, model, partOf(progress, 0, 2));
  const same = await Promise.all(
    maps.map(async (map) => isUnchanged(await material.output(map).read(), mapStart(start, map))),
  );
  if (same.every(Boolean)) return [];
  const rest = partOf(progress, 1, 2);
  const image =
    maps.length > 1
      ? await encodePacked(material, start, rest)
      : await encodeImage(material.output(maps[0]), rest);
  const factor = factorsOf(set, slot, model);
  const changed = factor.some((value, i) => value !== set.slots[slot].factor[i]);
  return [{ materials: set.materials, slot, image, ...(changed && { factor }) }];
}

export async function encodeModel({ materials, basis }: Work, progress: Progress): Promise<Blob> {
  const model = basis.model as Model;
  const jobs = materials.flatMap((material) => ALL_SLOTS.map((slot) => [material, slot] as const));
  const edits: ImageEdit[] = [];
  for (const [i, [material, slot]] of jobs.entries())
    edits.push(...(await editOf(material, slot, model, partOf(progress, i, jobs.length + 1))));
  return writeModel(model.data, edits, partOf(progress, jobs.length, jobs.length + 1));
}
