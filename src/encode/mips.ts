import { mip } from '../common/wgsl.generated.ts';
import type { MipOp } from '../plan/ops.ts';
import { type Commands, MAX_JOBS, sourceBindings } from './commands.ts';
import type { Context } from './context.ts';

export function encodeMip(commands: Commands, context: Context, op: MipOp): void {
  const { level, bounds, parents, blocks } = op;
  const pages = parents.reduce((bits, plane, slot) => (plane ? bits | (1 << slot) : bits), 0);
  const variant = { format: level.format, wide: true, flags: [pages > 1 && 'SEVERAL_SOURCES'] };
  const bindings = {
    ...sourceBindings(parents, context.blank),
    level: level.view,
    srgb: context.srgb,
    mip: commands.struct(mip.structs.Mip, {
      start: [bounds.x, bounds.y],
      end: [bounds.x + bounds.width, bounds.y + bounds.height],
      corner: [op.corner.x, op.corner.y],
      parent_size: [op.parentSize.width, op.parentSize.height],
      parent_corner: op.parentCorner,
      page_size: op.pageSize,
      pages,
      linear_light: Number(op.linearLight),
    }),
  };
  for (let first = 0; first < blocks.length; first += MAX_JOBS) {
    const part = new Uint32Array(blocks.slice(first, first + MAX_JOBS));
    const uploaded = commands.frame.upload(part);
    commands.dispatch(mip, variant, { ...bindings, blocks: uploaded }, 4, part.length);
  }
}
