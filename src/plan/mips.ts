// Finds the blocks of a mip level that changes to the level above reach.

import type { FormatInfo } from '../common/formats.ts';
import { between, intersect, type Rect, type Size } from '../common/rect.ts';
import {
  BLOCK,
  LEVELS,
  MIP_ALPHA,
  MIP_LINEAR_LIGHT,
  MIP_NORMAL,
} from '../common/wgsl.generated.ts';
import type { Page, PageTable } from './page-table.ts';
import type { Schedule } from './schedule.ts';
import type { TileSet } from './tiles.ts';

export { BLOCK as MIP_BLOCK };

export const MIP_FILTERS = { box: 0, alpha: MIP_ALPHA, normal: MIP_NORMAL };

/** The mode of mip_filter.wgsl. */
export const mipMode = ({ srgb }: FormatInfo, filter = 0): number =>
  filter | (srgb ? MIP_LINEAR_LIGHT : 0);

export const levelCount = ({ width, height }: Size): number =>
  32 - Math.clz32(Math.max(width, height));

/** The texels of the next level that a rectangle contributes to. It may overhang that level. */
export function footprint({ x, y, width, height }: Rect, parent: Size): Rect {
  // Along an odd size, texel i also takes from 2i + 2.
  const first = (start: number, size: number): number => (start - (size % 2)) >> 1;
  const right = (x + width + 1) >> 1;
  return between(first(x, parent.width), first(y, parent.height), right, (y + height + 1) >> 1);
}

/** Rebuilds what the first level's changed tiles reach in the other levels, and marks that too. */
export function planMips(
  schedule: Schedule,
  levels: readonly PageTable[],
  changed: readonly TileSet[],
  mode: number,
): void {
  const side = 2 ** LEVELS;
  for (let i = 0; i + 1 < levels.length && changed[i].list.length > 0; ) {
    const parent = levels[i];
    const tiles = changed[i];
    const blocks = tiles.bounds.tiles(side);
    const { x, y, width, height } = blocks;
    const even = parent.width % side === 0 && parent.height % side === 0;
    const small = width * height <= schedule.tuning.chainBlocks;
    if (parent.only && i + LEVELS < levels.length && even && small) {
      // One op rebuilds several levels.
      const writes = [];
      for (let step = 1; step <= LEVELS; step++) {
        const size = side >> step;
        changed[i + step].mark(x * size, y * size, width * size, height * size);
        writes.push((levels[i + step].only as Page).subresource);
      }
      schedule.add({ kind: 'mip-chain', reads: [parent.only.subresource], writes, blocks, mode });
      i += LEVELS;
    } else {
      const stale = changed[i + 1];
      const within = tiles.bounds.rect();
      for (const tile of tiles.list)
        stale.markRect(footprint(intersect(tiles.rectOf(tile), within), parent));
      const rects = stale.list.map((block) => stale.rectOf(block));
      for (const group of parent.mipGroups(levels[i + 1], rects))
        schedule.add({ kind: 'mip', bounds: stale.bounds.rect(), mode, ...group });
      i++;
    }
  }
}
