// Plans the copy from an upright surface with straight alpha to an engine's texture.

import { BLENDS } from '../common/blends.ts';
import { FORMATS, fullValue } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { drawPatch } from '../edit/draw.ts';
import type { Region } from '../memory/handles.ts';
import { PageTable } from '../plan/page-table.ts';
import { paintOf, solid } from '../plan/paint.ts';
import { place } from '../plan/place.ts';
import type { Schedule } from '../plan/schedule.ts';
import { copyStyle, type Style } from '../plan/style.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { EngineTexture } from './engine.ts';

/** The flags that lock red, green and blue. */
const ALPHA_ONLY = 0b0111;

/** Draws one region on another of its size. */
function redraw(schedule: Schedule, from: Region, to: Region, changes: Partial<Style>): void {
  const style = { ...copyStyle(from), ...changes };
  const table = PageTable.of(to.subresource);
  const format = FORMATS[to.subresource.format];
  place(style, [to.x, to.y], table, (box, mapping) =>
    drawPatch(schedule, table, box, paintOf({ part: () => from }, style, format, mapping, 0)),
  );
}

/** Copies a region to another of its size, as an engine's texture holds texels. */
export function convert(
  schedule: Schedule,
  from: Region,
  to: Region,
  { flipped, premultiplied }: Omit<EngineTexture, 'texture'>,
): void {
  const scaleY = flipped ? -1 : 1;
  if (premultiplied) {
    // Laid over black, a colour is multiplied by its alpha.
    schedule.draw(to, solid([0, 0, 0, fullValue(FORMATS[to.subresource.format])]));
    redraw(schedule, from, to, { scaleY, blend: BLENDS.over });
  }
  redraw(schedule, from, to, { scaleY, flags: premultiplied ? ALPHA_ONLY : 0 });
}

/**
 * Copies rectangles of each mip level's page table to that level of an engine's texture. Returns the
 * regions of the atlas that they pass through, which the caller releases.
 */
export function copyToEngine(
  { atlas, allocations }: Runtime,
  schedule: Schedule,
  levels: readonly PageTable[],
  changes: readonly (readonly Rect[])[],
  target: EngineTexture,
): Region[] {
  const { flipped, premultiplied } = target;
  const texture = allocations.import(target.texture);
  const parts = changes.flatMap((rects, level) =>
    rects.flatMap((rect) => levels[level].partsOf(rect)).map((part) => ({ ...part, level })),
  );
  // All levels are converted before any is exported, so that they share their dispatches.
  const converted = (flipped || premultiplied ? parts : []).map(({ region }) => {
    const to = atlas.allocate(region.subresource.format, region);
    convert(schedule, region, to, target);
    return to;
  });
  parts.forEach(({ rect, region, level }, i) => {
    const y = flipped ? levels[level].height - rect.y - rect.height : rect.y;
    const from = converted[i] ?? region;
    schedule.add({ kind: 'export', from, texture, to: { x: rect.x, y, level } });
  });
  return converted;
}
