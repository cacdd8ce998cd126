// Where a layer can change the picture.

import { type Size, whole } from '../common/rect.ts';
import { stretched } from '../paint/stretch.ts';
import type { TileSet } from '../plan/tiles.ts';
import { haveOneSize } from './masks.ts';
import type { TileTable } from './tile-table.ts';
import { blendOn, coversAll, type LayerNode } from './tree.ts';

/** Marks some tiles of a layer or a mask on a map, which may have another size. */
export function markTiles(
  tiles: TileSet,
  map: Size,
  table: TileTable,
  own: Iterable<number>,
): void {
  const alike = haveOneSize(table, map);
  for (const tile of own) {
    const rect = table.rectOf(tile);
    tiles.markRect(alike ? rect : stretched(rect, table, map));
  }
}

/** Marks the tiles of a map in which a layer has anything to show, even if it is hidden itself. */
export function markFootprint(tiles: TileSet, map: Size & { name: string }, node: LayerNode): void {
  const { kind, mask, maskEnabled, colors, children, surfaces } = node;
  if (coversAll(blendOn(node, map.name)) || Object.hasOwn(colors, map.name)) {
    if (maskEnabled && mask?.table.blank === 0)
      markTiles(tiles, map, mask.table, mask.table.pages.keys());
    else tiles.markRect(whole(map));
  } else if (kind === 'paint') {
    const { table } = surfaces[map.name];
    markTiles(tiles, map, table, table.pages.keys());
  } else {
    for (const child of children) if (child.visible) markFootprint(tiles, map, child);
  }
}
