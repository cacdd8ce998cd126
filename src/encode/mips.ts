import * as bind from '../common/bindings.generated.ts';
import { pair } from '../common/numbers.ts';
import { intersect, type Rect, whole } from '../common/rect.ts';
import { PARENT_CORNER, PARENT_PAGES } from '../common/wgsl.generated.ts';
import { isCore } from '../gpu/usage.ts';
import type { MipChainOp, MipOp } from '../plan/ops.ts';
import { Bounds } from '../plan/tiles.ts';
import { type Commands, MAX_JOBS } from './commands.ts';
import { chainKernel, mipKernel } from './kernels.ts';
import { encodeCopy } from './patches.ts';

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
    encodeCopy(commands, source, { ...whole(from), subresource }, from.x, from.y);
    const parent = { ...op.parent, [PARENT_CORNER]: [from.x, from.y] };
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
      [bind.area]: commands.area(bounds, mode, corner),
      [bind.parent]: commands.struct(parent),
      [bind.blocks]: commands.frame.upload(new Uint32Array(corners)),
      [bind.surface]: surface,
    });
    commands.spend(corners.length);
    commands.dispatch(
      mipKernel(surface.format, (parent[PARENT_PAGES] as number) > 1),
      bindings,
      4,
      corners.length,
    );
  }
}

export function encodeMipChain(
  commands: Commands,
  { reads: [parent], writes, blocks, mode }: MipChainOp,
): void {
  const bindings = {
    [bind.area]: commands.area(blocks, mode),
    [bind.source_0]: parent,
    [bind.level_1]: writes[0],
    [bind.level_2]: writes[1],
    [bind.level_3]: writes[2],
    [bind.level_4]: writes[3],
  };
  commands.dispatch(chainKernel(parent.format), bindings, blocks.width, blocks.height);
}
