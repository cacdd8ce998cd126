// A layer's mask on a map, which may have another size than the mask.

import { FORMATS } from '../common/formats.ts';
import { between, type Rect, type Size, whole } from '../common/rect.ts';
import type { Region } from '../memory/handles.ts';
import { mapPatch } from '../plan/mapping.ts';
import { paintOf, solid } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import { copyStyle } from '../plan/style.ts';
import type { MaskTile } from './program.ts';
import type { TileTable } from './tile-table.ts';

export const haveOneSize = (a: Size, b: Size): boolean =>
  a.width === b.width && a.height === b.height;

/** The texels that a rectangle meets, when its image is stretched to another size. */
export function stretched({ x, y, width, height }: Rect, from: Size, to: Size): Rect {
  const across = (it: number): number => (it * to.width) / from.width;
  const down = (it: number): number => (it * to.height) / from.height;
  const { floor, ceil } = Math;
  return between(floor(across(x)), floor(down(y)), ceil(across(x + width)), ceil(down(y + height)));
}

const pagesUnder = (mask: TileTable, map: Size, tile: Rect) =>
  mask.indicesUnder(stretched(tile, map, mask)).flatMap((it) => mask.pages.get(it) ?? []);

/** `tile` has the number `index` on the map. */
export function maskTileOf(mask: TileTable, map: Size, index: number, tile: Rect): MaskTile {
  if (haveOneSize(mask, map)) return mask.pages.get(index)?.slot ?? mask.blank;
  return pagesUnder(mask, map, tile).length > 0 ? mask : mask.blank;
}

/** Draws the mask of a map's tile, by the nearest texels. */
export function drawStretched(
  schedule: Schedule,
  mask: TileTable,
  map: Size,
  tile: Rect,
  to: Region,
): void {
  const format = FORMATS[to.subresource.format];
  schedule.draw(to, solid(Array(4).fill(format.float ? mask.blank / 255 : mask.blank)));
  const transform = {
    scaleX: map.width / mask.width,
    scaleY: map.height / mask.height,
    rotation: 0,
    halvings: [0, 0],
    antialias: false,
  } as const;
  for (const page of pagesUnder(mask, map, tile)) {
    const mapping = mapPatch(0, 0, whole(mask), page, transform);
    const source = { ...page.slot, width: page.width, height: page.height };
    const paint = paintOf({ part: () => source }, copyStyle(page), format, mapping, 0);
    if (mapping) schedule.draw(to, paint, tile.x, tile.y);
  }
}
