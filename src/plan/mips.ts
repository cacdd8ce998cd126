// Finds the blocks of a mip level that changes to the level above reach.

import type { FormatInfo } from '../common/formats.ts';
import { pair } from '../common/numbers.ts';
import { between, intersect, type Rect, type Size } from '../common/rect.ts';
import {
  BLOCK,
  LEVELS,
  MIP_ALPHA,
  MIP_LINEAR_LIGHT,
  MIP_NORMAL,
} from '../common/wgsl.generated.ts';
import type { PageTable } from './page-table.ts';
import type { Schedule } from './schedule.ts';
import type { TileSet } from './tiles.ts';

export const MIP_BLOCK: number = BLOCK;
const CHAIN: number = LEVELS;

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
  for (let i = 0; i + 1 < levels.length && changed[i].list.length > 0; ) {
    const end = i + CHAIN + 1;
    if (planChain(schedule, levels.slice(i, end), changed.slice(i, end), mode)) {
      i += CHAIN;
    } else {
      planLevel(schedule, levels[i], changed[i], levels[i + 1], changed[i + 1], mode);
      i++;
    }
  }
}

/** Plans several levels as one op, if their sizes are even and the change is small. */
function planChain(
  schedule: Schedule,
  [parent, ...rest]: readonly PageTable[],
  [changed, ...stale]: readonly TileSet[],
  mode: number,
): boolean {
  const side = 2 ** CHAIN;
  const blocks = changed.bounds.tiles(side);
  const even = parent.width % side === 0 && parent.height % side === 0;
  const small = blocks.width * blocks.height <= schedule.tuning.chainBlocks;
  if (!parent.only || rest.length < CHAIN || !even || !small) return false;

  const { x, y, width, height } = blocks;
  stale.forEach((tiles, i) => {
    const size = side >> (i + 1);
    tiles.mark(x * size, y * size, width * size, height * size);
  });
  const { subresource } = parent.only;
  const levels = rest.map((table) => table.page(0).subresource);
  schedule.add({ kind: 'mip-chain', parent: subresource, levels, blocks, mode });
  return true;
}

/** Rebuilds the blocks of `level` that the `changed` tiles of `parent` reach, and marks them `stale`. */
function planLevel(
  schedule: Schedule,
  parent: PageTable,
  changed: TileSet,
  level: PageTable,
  stale: TileSet,
  mode: number,
): void {
  const within = changed.bounds.rect();
  for (const tile of changed.list) {
    stale.markRect(footprint(intersect(changed.rectOf(tile), within), parent));
  }
  if (stale.list.length === 0) return;
  const blocks = stale.list.map((block) => {
    const { x, y } = stale.rectOf(block);
    return pair(x, y);
  });
  const bounds = stale.bounds.rect();
  for (const group of parent.mipGroups(level, blocks)) {
    schedule.add({ kind: 'mip', bounds, parentSize: parent, mode, ...group });
  }
}
