import { colourOf } from '../common/colour.ts';
import { type Point, texelUnder } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { colour, tiled } from './settings.ts';
import type { Tool } from './tool.ts';

async function pick({ surface, depth }: Work, at: Point): Promise<void> {
  const rect = texelUnder(at, surface, tiled.value);
  if (rect) colour.value = colourOf(await surface.read({ rect }), depth);
}

export const pickerTool: Tool = (work) => ({
  end: (at) => attempt('The colour could not be picked', () => pick(work, at)),
});
