import type { Rect } from '../common/rect.ts';
import type { Subresource } from '../memory/handles.ts';
import type { KernelOp } from '../plan/ops.ts';
import type { Page } from '../plan/page-table.ts';
import type { Commands } from './commands.ts';

/** Encodes passes of your own. `page` is the rectangle of the surface that `texture` holds. */
export type EditCallback = (encoder: GPUCommandEncoder, texture: GPUTexture, page: Rect) => void;

/** The callback of `edit`, on one page. It gets a part of its own, which is dropped if it throws. */
export function callerOp(
  { subresource, x, y, width, height }: Page,
  reads: readonly Subresource[],
  callback: EditCallback,
): KernelOp {
  const encode = (commands: Commands): void => {
    const texture = commands.context.allocations.get(subresource.texture);
    commands.endPart();
    commands.transfer((encoder) => callback(encoder, texture, { x, y, width, height }));
    commands.endPart();
  };
  return { kind: 'kernel', reads, writes: [subresource], encode };
}
