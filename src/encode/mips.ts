import { pair } from '../common/numbers.ts';
import { intersect, type Rect, whole } from '../common/rect.ts';
import { ParentLayout } from '../common/wgsl.generated.ts';
import { isCore } from '../gpu/usage.ts';
import type { MipChainOp, MipOp } from '../plan/ops.ts';
import { Bounds } from '../plan/tiles.ts';
import { type Commands, MAX_JOBS } from './commands.ts';
import { chainKernel, mipKernel } from './kernels.ts';
import { encodeCopy } from './transfers.ts';

/** Where the parent has to be copied, a level is rebuilt in cells of this many texels a side. */
const CELL = 512;

export function encodeMip(commands: Commands, op: MipOp): void {
  const [source] = op.reads;
  if (isCore(commands.context.device) || source?.texture !== op.writes[0].texture) {
    dispatchMip(commands, op);
    return;
  }

  // Compatibility mode cannot bind two levels of one texture, so the parent goes by way of scratch.
  const cells = new Map<number, Rect[]>();
  for (const block of op.blocks) {
    const key = pair(Math.floor(block.x / CELL), Math.floor(block.y / CELL));
    const blocks = cells.get(key) ?? [];
    cells.set(key, blocks);
    blocks.push(block);
  }
  const subresource = commands.frame.texture(source.format, {
    width: 2 * CELL + 1,
    height: 2 * CELL + 1,
  });
  for (const blocks of cells.values()) {
    const reach = new Bounds();
    for (const { x, y, width, height } of blocks)
      reach.add(2 * x, 2 * y, 2 * (x + width) + 1, 2 * (y + height) + 1);
    const from = intersect(reach.rect(), whole(source));
    encodeCopy(commands, source, [-from.x, -from.y], { ...whole(from), subresource });
    const parent = { ...op.parent, corner: [from.x, from.y] as const };
    dispatchMip(commands, { ...op, blocks, reads: [subresource], parent });
  }
}

function dispatchMip(commands: Commands, op: MipOp): void {
  const {
    reads,
    writes: [surface],
    corner,
    bounds,
    blocks,
    parent,
    mode,
  } = op;
  for (let first = 0; first < blocks.length; first += MAX_JOBS) {
    const corners = blocks.slice(first, first + MAX_JOBS).map(({ x, y }) => pair(x, y));
    const bindings = Object.assign(commands.sources(reads), {
      area: commands.area(bounds, mode, corner),
      parent: commands.struct(ParentLayout, parent),
      blocks: commands.frame.upload(new Uint32Array(corners)),
      surface,
    });
    commands.spend(corners.length);
    commands.dispatch(mipKernel(surface.format, parent.pages > 1), bindings, 4, corners.length);
  }
}

export function encodeMipChain(
  commands: Commands,
  { reads: [parent], writes, blocks, mode }: MipChainOp,
): void {
  const [level_1, level_2, level_3, level_4] = writes;
  const area = commands.area(blocks, mode);
  const bindings = { area, source_0: parent, level_1, level_2, level_3, level_4 };
  commands.dispatch(chainKernel(parent.format), bindings, blocks.width, blocks.height);
}
