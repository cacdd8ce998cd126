// Makes a snapshot into work on the GPU.

import { Patcher } from 'texpatch';
import { LayerHistory, type Output } from 'texpatch/layers';
import type { HostImage } from '../common/host-image.ts';
import type { Progress } from '../feedback/tasks.ts';
import type { ModelData } from '../gltf/index.ts';
import { Material, type StackHistory } from './material.ts';
import { imageMaterial, isOldSet, type Making, modelMaterials } from './materials.ts';
import { describeLayers, idOf, numberLayers, restoreLayers, surfacesIn } from './outline.ts';
import type { Origin, Snapshot, Tile } from './snapshot.ts';
import { writeTiles } from './upload.ts';
import { Work } from './work.ts';

/** What a room gives to work that is shared. For peers, the snapshot as a whole is the original. */
export interface Sharer {
  historyFor(material: Material, index: number): StackHistory;
  /** In a room of version 1: draws the log that its one map had. */
  readonly drawOldLog?: ((map: Output) => Promise<void>) | undefined;
}

export interface BuildOptions {
  /** The basis as the caller has read it already. */
  readonly decoded?: HostImage | undefined;
  readonly modelData?: ModelData | undefined;
  readonly share?: Sharer | undefined;
  readonly onWarning?: Making['onWarning'];
}

/** A tile of version 1 belongs to the background of each material that has the one painted map. */
function namedTiles({ basis: { model }, tiles }: Snapshot, materials: readonly Material[]): Tile[] {
  const old = materials.filter(({ shell }) => !shell || !model || isOldSet(shell.set, model));
  const names = old.flatMap(({ background }) => (background ? `${idOf(background)}/color` : []));
  return tiles.flatMap((tile) =>
    tile.surface ? tile : names.map((surface) => ({ ...tile, surface })),
  );
}

async function recover(
  materials: readonly Material[],
  { layers, tiles }: Pick<Snapshot, 'layers' | 'tiles'>,
  { patcher, progress }: Making,
): Promise<void> {
  for (const [i, { stack }] of materials.entries())
    if (layers?.[i]) restoreLayers(stack, layers[i]);
  const surfaces = new Map(materials.flatMap(({ stack }) => surfacesIn(stack)));
  const locked = materials.flatMap(({ layers }) =>
    layers.filter((it) => it.kind === 'paint' && it.alphaLocked),
  );
  for (const layer of locked) Object.assign(layer, { alphaLocked: false });
  await writeTiles(patcher, tiles, ({ surface = '' }) => surfaces.get(surface), progress);
  for (const layer of locked) Object.assign(layer, { alphaLocked: true });
}

export async function build(
  device: GPUDevice,
  snapshot: Snapshot,
  progress: Progress,
  { decoded, modelData, share, onWarning = () => {} }: BuildOptions = {},
): Promise<Work> {
  const patcher = new Patcher(device);
  const { model, origin } = snapshot.basis;
  const drawOldLog = share?.drawOldLog;
  const onOldMap = async (map: Output): Promise<void> => {
    await writeTiles(patcher, snapshot.tiles, () => map, progress);
    await drawOldLog?.(map);
  };
  const making = { patcher, progress, onWarning, onOldMap: drawOldLog && onOldMap };
  try {
    const data =
      model &&
      (modelData ?? (await (await import('../gltf/index.ts')).readModel(model.data, progress)));
    const parts =
      model && data
        ? await modelMaterials(making, model, data)
        : [await imageMaterial(making, origin as Origin, decoded)];
    const materials = parts.map((it, i) => {
      numberLayers(it.stack, i);
      return new Material(it);
    });
    const contents = {
      layers: snapshot.layers,
      tiles: drawOldLog ? [] : namedTiles(snapshot, materials),
    };
    // Alone, the history begins first: Undo never takes the recovered work back, but Revert does.
    if (!share) for (const it of materials) it.history = new LayerHistory(it.stack);
    await recover(materials, contents, making);
    progress.signal.throwIfAborted();
    for (const [i, it] of materials.entries()) {
      if (share)
        Object.assign(it, {
          start: describeLayers(it.stack.layers),
          history: share.historyFor(it, i),
        });
      else it.history.commit();
    }
    // The stacks report the recovery in a microtask, which must not count as an edit.
    await undefined;
    const next = new Work(materials, data, { ...snapshot, ...contents });
    if (drawOldLog) next.backup.readAllAgain();
    return next;
  } catch (error) {
    patcher.destroy();
    throw error;
  }
}
