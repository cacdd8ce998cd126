// New layers from the texels of others: copies, merged layers, and what an output held.

import { checkFill } from '../check/style.ts';
import { fullValue } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { fillEdit, rectsEdit } from '../edit/edit.ts';
import { record } from '../edit/stages.ts';
import type { Region } from '../memory/handles.ts';
import { copyOf } from '../plan/paint.ts';
import { TileSet } from '../plan/tiles.ts';
import { composite, workOf } from './composite.ts';
import { markFootprint } from './footprint.ts';
import type { StackMap } from './map.ts';
import { programOf, runProgram } from './program.ts';
import { Scratch } from './scratch.ts';
import type { StackState } from './stack-state.ts';
import type { TiledState } from './tiled.ts';
import { clipRuns, type LayerNode } from './tree.ts';

/** The most tiles that pass through the scratch texture at once. */
const ROUND_TILES = 1024;

/** Writes tiles that are made from the pool's own textures, which no dispatch can both read and write. */
function writeByScratch<Tile extends { readonly rect: Rect }>(
  target: TiledState,
  tiles: readonly Tile[],
  fill: (round: (Tile & { to: Region })[]) => void,
): void {
  const scratch = new Scratch(
    target.recorder,
    target.format.storage,
    Math.min(tiles.length, ROUND_TILES),
  );
  for (let first = 0; first < tiles.length; first += ROUND_TILES) {
    const round = tiles
      .slice(first, first + ROUND_TILES)
      .map((it) => ({ ...it, to: scratch.take() }));
    fill(round);
    record(
      rectsEdit(
        target,
        round.map(({ rect, to }) => ({ box: rect, paint: copyOf(to) })),
      ),
    );
    scratch.restart();
  }
  scratch.release();
}

function copyTiles(from: TiledState, to: TiledState): void {
  const pages = [...from.table.pages].filter(([tile]) => from.isPainted(tile));
  from.touch();
  writeByScratch(
    to,
    pages.map(([, rect]) => ({ rect })),
    (round) => {
      for (const { rect, to } of round) from.recorder.schedule.copy(rect.slot, to);
    },
  );
}

/** Gives a new layer the properties of another, and a copy of its mask. */
function takeProperties(stack: StackState, node: LayerNode, like: LayerNode): void {
  const { kind, parent, children, surfaces, mask, ...properties } = like;
  Object.assign(node, properties);
  if (!mask) return;
  node.mask = stack.newMask(node, mask.table.blank);
  copyTiles(mask, node.mask);
}

/** A copy that is not yet in the stack. */
export function copyOfNode(stack: StackState, node: LayerNode): LayerNode {
  const copy = stack.newLayer(node.kind, node.name);
  takeProperties(stack, copy, node);
  for (const [map, surface] of Object.entries(node.surfaces))
    copyTiles(surface, copy.surfaces[map]);
  for (const child of node.children)
    copy.children.push(Object.assign(copyOfNode(stack, child), { parent: copy }));
  return copy;
}

/**
 * A paint layer, not yet in the stack, of what some neighbours show. One base with its clipped layers keeps the base's
 * properties and mask. With `clipped`, all are clipped to a base below them, and so is the result.
 */
export function mergedNode(
  stack: StackState,
  layers: readonly LayerNode[],
  clipped: boolean,
): LayerNode {
  const [lowest] = layers;
  const inner = clipped ? layers.map((it) => ({ ...it, clipped: false })) : layers;
  const oneRun = clipRuns(inner).length === 1;
  const merged = stack.newLayer('paint', lowest.name);
  const unblended = lowest.passThrough &&
    !clipped &&
    layers.length === 1 && { blend: 'over' as const, blends: merged.blends };
  if (oneRun)
    takeProperties(stack, merged, {
      ...lowest,
      ...unblended,
      colors: merged.colors,
      passThrough: false,
    });
  else Object.assign(merged, { name: lowest.name, clipped });
  stack.hidePreviews();
  for (const map of stack.maps) {
    const tiles = new TileSet(map);
    for (const layer of inner)
      markFootprint(tiles, map, oneRun ? { ...layer, maskEnabled: false } : layer);
    const program = oneRun ? runProgram(inner, map.name) : programOf(inner, map.name);
    const work = workOf(program, map, tiles).filter(({ steps }) => steps.length > 0);
    writeByScratch(merged.surfaces[map.name], work, (round) =>
      composite(stack.runtime, map.format.storage, map, round),
    );
  }
  return merged;
}

/** Copies what a map's output holds to a layer. */
export function takeOutput({ state, format }: StackMap, to: TiledState): void {
  const [table] = state.levels;
  const parts = table.partsOf(table.rect);
  state.touch();
  record(
    rectsEdit(
      to,
      parts.map(({ rect, region }) => ({ box: rect, paint: copyOf(region) })),
    ),
  );
  if (state.format.channels === 4) return;
  const opaque = checkFill([0, 0, 0, fullValue(format)], undefined, { channels: 'a' }, to);
  for (const { rect } of parts) record(fillEdit(to, opaque, rect));
}
