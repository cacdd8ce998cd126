import type { Editable } from 'texpatch';
import { CellSet, rectOf } from '../common/cells.ts';
import { whole } from '../common/geometry.ts';
import type { Progress } from '../feedback/tasks.ts';

const BLOCK_SIDE = 1024;
/** Blending floats can overshoot 1 by a rounding error, which no PNG could show. */
const SLACK = 0.5 / 65535;

/** The values of a float surface that lie outside 0 to 1. */
export interface OutOfRange {
  /** The texels that have one. */
  readonly texels: number;
  readonly highest: number;
}

export async function findOutOfRange(surface: Editable, progress: Progress): Promise<OutOfRange> {
  const blocks = [...new CellSet(surface, BLOCK_SIDE).cover([whole(surface)])];
  let [texels, highest] = [0, 0];
  for (const [index, block] of blocks.entries()) {
    const data = await surface.read({ rect: rectOf(block), signal: progress.signal });
    for (let i = 0; i < data.length; i += 4) {
      const most = Math.max(data[i], data[i + 1], data[i + 2], data[i + 3]);
      const least = Math.min(data[i], data[i + 1], data[i + 2], data[i + 3]);
      if (most > 1 + SLACK || least < -SLACK) texels++;
      highest = Math.max(highest, most);
    }
    progress.onProgress((index + 1) / blocks.length);
    // Reading where a paged surface has no pages waits for nothing, and would starve the page.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { texels, highest };
}
