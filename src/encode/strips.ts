import { strips as kernel } from '../common/wgsl.generated.ts';
import type { StripsOp } from '../plan/ops.ts';
import { type Commands, sourceBindings } from './commands.ts';

export function encodeStrips(commands: Commands, { target, strips, passes }: StripsOp): void {
  const uploaded = commands.frame.upload(strips.view());
  for (const { sources, area, newest } of passes) {
    const bindings = {
      ...sourceBindings(sources, sources[0]),
      area: commands.struct(kernel.structs.Area, { start: [area.x, area.y], columns: area.width }),
      strips: uploaded,
      newest: commands.frame.upload(newest),
      surface: target.view,
    };
    const flags = [sources.length > 1 && 'SEVERAL_SOURCES'];
    const down = area.height / kernel.constants.ROWS;
    commands.invoke(kernel, { format: target.format, flags }, bindings, area.width, down);
  }
}
