// Makes the materials that a basis starts with.

import type { Patcher, Use } from 'texpatch';
import { LayerStack, layerKernels, type Output } from 'texpatch/layers';
import { strokeKernels } from 'texpatch/paint';
import { type Depth, texelOf } from '../common/colour.ts';
import { formatOf, type HostImage } from '../common/host-image.ts';
import { type Progress, partOf, unlessAborted } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { isLayered } from '../files/kinds.ts';
import type { ModelData, TextureSet } from '../gltf/index.ts';
import { MAP_NAMES, type MapName, SLOTS } from './maps.ts';
import type { MapInfo, MaterialParts } from './material.ts';
import type { Model, Origin } from './snapshot.ts';
import { createMap, type MapStart, needsPages } from './upload.ts';

/**
 * Every stroke, and a stamp at its first settings and when it is scaled. Any other blend or option runs
 * on the general kernels, which `prepare` also compiles, until its own is ready.
 */
const TOOL_USES: readonly Use[] = [
  { blend: 'over', kernels: strokeKernels },
  { blend: 'over', filter: 'linear', scale: 0.5, kernels: layerKernels },
];

export interface Making {
  readonly patcher: Patcher;
  readonly progress: Progress;
  onWarning(message: string): void;
  /** Gets each colour map that version 1 painted, before it becomes a layer. */
  readonly onOldMap?: ((map: Output) => Promise<void>) | undefined;
}

function prepare(
  { patcher, progress }: Making,
  depth: Depth,
  more: readonly Use[] = [],
): Promise<void> {
  const uses = [...TOOL_USES, ...more].map((use) => ({ ...use, format: formatOf(depth) }));
  return unlessAborted(patcher.prepare(uses), progress.signal);
}

/** `over` would drop the colour under clear texels, which an image must keep. */
function stackOf(patcher: Patcher, outputs: Partial<Record<MapName, Output>>): LayerStack {
  const maps = Object.entries(outputs).map(([name, output]) => [name, { output }]);
  const stack = new LayerStack(patcher, { maps: Object.fromEntries(maps) });
  const [background] = stack.layers;
  if (background.surface?.bounds.width) background.blend = 'replace';
  return stack;
}

async function startOf(origin: Origin, progress: Progress): Promise<MapStart> {
  if (origin.kind === 'file') return decode(origin.data, progress);
  if (origin.kind === 'blank')
    return { ...origin, texel: origin.colour && texelOf(origin.colour, origin.depth) };
  const { width, height } = origin;
  return { width, height, depth: '8-bit', data: new Uint8Array(await origin.data.arrayBuffer()) };
}

async function layeredStack(making: Making, file: Blob): Promise<[LayerStack, MapInfo]> {
  const { patcher, progress, onWarning } = making;
  const { loadLayers } = await import('texpatch/layers/files');
  const stack = await loadLayers(patcher, file, { ...progress, onWarning, mips: true });
  const depth = stack.output.format === 'rgba8unorm' ? '8-bit' : '16-bit';
  await prepare(making, depth);
  return [stack, { depth }];
}

async function flatStack(making: Making, start: MapStart): Promise<[LayerStack, MapInfo]> {
  const { patcher, progress, onOldMap } = making;
  const { width, height, depth, fileTags } = start;
  await prepare(making, depth);
  if ('data' in start || start.texel || onOldMap || needsPages(patcher.device, start, depth)) {
    const color = await createMap(patcher, start, progress);
    await onOldMap?.(color);
    return [stackOf(patcher, { color }), { depth, fileTags }];
  }
  // A clear texture takes no memory for its layer.
  const stack = new LayerStack(patcher, { width, height, format: formatOf(depth), mips: true });
  await patcher.settled();
  stack.add({ name: 'Background' });
  return [stack, { depth }];
}

/** `decoded` is the origin's texels, where the caller has them already. */
export async function imageMaterial(
  making: Making,
  origin: Origin,
  decoded?: HostImage,
): Promise<MaterialParts> {
  const [stack, info] =
    origin.kind === 'file' && (await isLayered(origin.data))
      ? await layeredStack(making, origin.data)
      : await flatStack(making, decoded ?? (await startOf(origin, making.progress)));
  return { name: 'Texture', stack, maps: new Map([['color', info]]) };
}

/** Whether version 1 of a save or a room painted this set's colour map. */
export const isOldSet = ({ slots }: TextureSet, { image, mapSide }: Model): boolean =>
  !mapSide && slots.color.image?.index === image;

export async function modelMaterials(
  making: Making,
  model: Model,
  { sets }: ModelData,
): Promise<MaterialParts[]> {
  const { patcher, progress, onOldMap } = making;
  const [{ mapStart, slotStart }, { Shell }, { meshKernels, meshStrokeKernels }] =
    await Promise.all([
      import('../model/originals.ts'),
      import('../model/shell.ts'),
      import('texpatch/mesh'),
    ]);
  const uses = [meshKernels, meshStrokeKernels].map((kernels): Use => ({ blend: 'over', kernels }));
  await prepare(making, '8-bit', uses);
  const materials: MaterialParts[] = [];
  for (const [index, set] of sets.entries()) {
    const outputs: Partial<Record<MapName, Output>> = {};
    const maps = new Map<MapName, MapInfo>();
    let slot: MapStart | undefined;
    for (const [i, map] of MAP_NAMES.entries()) {
      const part = partOf(progress, index * MAP_NAMES.length + i, sets.length * MAP_NAMES.length);
      if (!slot || SLOTS[map] !== SLOTS[MAP_NAMES[i - 1]])
        slot = await slotStart(set, SLOTS[map], model, partOf(part, 0, 2));
      const start = mapStart(slot, map);
      outputs[map] = await createMap(patcher, start, partOf(part, 1, 2));
      maps.set(map, { depth: start.depth, fileTags: start.fileTags });
    }
    if (outputs.color && isOldSet(set, model)) await onOldMap?.(outputs.color);
    const stack = stackOf(patcher, outputs);
    stack.add({ name: 'Paint' });
    patcher.submit();
    await patcher.settled();
    materials.push({ name: set.name, stack, maps, shell: new Shell(set) });
  }
  return materials;
}
