import * as bind from '../common/bindings.generated.ts';
import { STRIP_WORDS } from '../common/wgsl.generated.ts';
import type { StripsOp } from '../plan/ops.ts';
import { TILE } from '../plan/tiles.ts';
import type { Commands } from './commands.ts';
import { stripKernel } from './kernels.ts';

export function encodeStrips(
  commands: Commands,
  { writes: [target], strips, passes }: StripsOp,
): void {
  const uploaded = commands.frame.upload(strips.view());
  for (const { sources, area, newest } of passes) {
    const bindings = {
      ...commands.sources(sources),
      [bind.area]: commands.area(area),
      [bind.strips]: uploaded,
      [bind.newest]: commands.frame.upload(newest),
      [bind.surface]: target,
    };
    const variant = stripKernel(commands.context.tuning, target.format, sources.length > 1);
    // On average, a column has this many strips to walk.
    const depth = strips.length / STRIP_WORDS / passes.length / area.width;
    commands.spend((depth * area.width * area.height) / TILE ** 2);
    commands.cover(variant, bindings, area);
  }
}
