import { pair } from '../common/numbers.ts';
import { intersect, whole } from '../common/rect.ts';
import { ParentLayout } from '../common/wgsl.generated.ts';
import { isCore } from '../gpu/usage.ts';
import { MIP_BLOCK } from '../plan/mips.ts';
import type { MipChainOp, MipOp } from '../plan/ops.ts';
import { Bounds } from '../plan/tiles.ts';
import { type Commands, MAX_JOBS } from './commands.ts';
import { chainKernel, mipKernel } from './kernels.ts';
import { encodeCopy } from './transfers.ts';

/** Where the parent has to be copied, a level is rebuilt in cells of this many texels a side. */
const CELL = 512;

export function encodeMip(commands: Commands, op: MipOp): void {
  const [parent] = op.parents;
  if (isCore(commands.context.device) || parent?.texture !== op.page.subresource.texture) {
    dispatchMip(commands, op);
    return;
  }

  // Compatibility mode cannot bind two levels of one texture, so the parent goes by way of scratch.
  const cells = new Map<number, { blocks: number[]; reach: Bounds }>();
  for (const block of op.blocks) {
    const [x, y] = [block & 0xffff, block >>> 16];
    const key = pair(Math.floor(x / CELL), Math.floor(y / CELL));
    const cell = cells.get(key) ?? { blocks: [], reach: new Bounds() };
    cells.set(key, cell);
    cell.blocks.push(block);
    cell.reach.add(2 * x, 2 * y, 2 * (x + MIP_BLOCK) + 1, 2 * (y + MIP_BLOCK) + 1);
  }
  const subresource = commands.frame.texture(parent.format, {
    width: 2 * CELL + 1,
    height: 2 * CELL + 1,
  });
  for (const { blocks, reach } of cells.values()) {
    const from = intersect(reach.rect(), whole(parent));
    encodeCopy(commands, parent, from, { ...whole(from), subresource });
    dispatchMip(commands, {
      ...op,
      blocks,
      parents: [subresource],
      parentCorner: [from.x, from.y],
    });
  }
}

function dispatchMip(commands: Commands, op: MipOp): void {
  const { page, bounds, parents, blocks } = op;
  const level = page.subresource;
  const pages = parents.reduce((bits, page, unit) => (page ? bits | (1 << unit) : bits), 0);
  const variant = mipKernel(level.format, pages > 1);
  const bindings = Object.assign(commands.sources(parents), {
    area: commands.area(bounds, op.mode, [page.x, page.y]),
    surface: level,
    parent: commands.struct(ParentLayout, {
      size: [op.parentSize.width, op.parentSize.height],
      corner: op.parentCorner,
      side: op.pageSize,
      pages,
    }),
  });
  for (let first = 0; first < blocks.length; first += MAX_JOBS) {
    const part = new Uint32Array(blocks.slice(first, first + MAX_JOBS));
    const uploaded = commands.frame.upload(part);
    commands.spend(part.length);
    commands.dispatch(variant, Object.assign(bindings, { blocks: uploaded }), 4, part.length);
  }
}

export function encodeMipChain(commands: Commands, op: MipChainOp): void {
  const { parent, levels, blocks } = op;
  const bindings = {
    area: commands.area(blocks, op.mode),
    source_0: parent,
    level_1: levels[0],
    level_2: levels[1],
    level_3: levels[2],
    level_4: levels[3],
  };
  commands.dispatch(chainKernel(parent.format), bindings, blocks.width, blocks.height);
}
