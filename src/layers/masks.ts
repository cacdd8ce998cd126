// A layer's mask on a map, which may have another size than the mask.

import { FORMATS } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';
import type { Region } from '../memory/handles.ts';
import { stretched, stretchedPaint } from '../paint/stretch.ts';
import { solid } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { MaskTile } from './program.ts';
import type { TileTable } from './tile-table.ts';

export const haveOneSize = (a: Size, b: Size): boolean =>
  a.width === b.width && a.height === b.height;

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
  for (const page of pagesUnder(mask, map, tile)) {
    const source = { ...page.slot, width: page.width, height: page.height };
    const paint = stretchedPaint({ part: () => source }, format, page, mask, map);
    if (paint.brush?.mapping) schedule.draw(to, paint, tile.x, tile.y);
  }
}
