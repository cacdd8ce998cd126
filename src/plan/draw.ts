// Clips patches to a level's pages and adds them to the pages' batches.

import type { Rect } from '../common/rect.ts';
import { type Ink, tilesAtMost } from './batch.ts';
import type { Grid, Page } from './grid.ts';
import type { Region } from './regions.ts';
import type { Schedule } from './schedule.ts';
import { TILE_SHIFT } from './tiles.ts';
import { costOf, needsOf } from './variants.ts';

function drawOnPage(schedule: Schedule, page: Page, box: Rect, ink: Ink): void {
  const left = Math.max(box.x, page.x);
  const top = Math.max(box.y, page.y);
  const width = Math.min(box.x + box.width, page.x + page.width) - left;
  const height = Math.min(box.y + box.height, page.y + page.height) - top;
  if (width <= 0 || height <= 0) return;
  const entries = ((width >> TILE_SHIFT) + 2) * ((height >> TILE_SHIFT) + 2);
  const mapped = ink.brush?.mapped;
  const skipX = mapped ? left : left - box.x;
  const skipY = mapped ? top : top - box.y;
  const needs = needsOf(ink);
  schedule
    .batchFor(page.plane, ink.source?.plane, needs, 1, entries)
    .add(ink, needs, left - page.x, top - page.y, width, height, skipX, skipY);
}

export function draw(schedule: Schedule, grid: Grid, box: Rect, ink: Ink): void {
  if (grid.only) drawOnPage(schedule, grid.only, box, ink);
  else for (const index of grid.indicesUnder(box)) drawOnPage(schedule, grid.page(index), box, ink);
}

/** Draws one unmapped ink at every position of `xy`, moved by `shift`, in as few batches as fit. */
export function drawMany(
  schedule: Schedule,
  { plane }: Page,
  ink: Ink & { source: Region },
  xy: Int32Array | Float32Array,
  shift: { x: number; y: number },
): void {
  const { batchPatches, batchEntries } = schedule.tuning;
  const entries = tilesAtMost(ink.source, plane);
  const needs = needsOf(ink);
  const room = Math.min(batchPatches, batchEntries / entries) / costOf(needs);
  const most = Math.max(1, Math.floor(room));
  for (let first = 0; first < xy.length / 2; ) {
    const part = xy.subarray(first * 2, (first + most) * 2);
    const count = part.length / 2;
    first += schedule
      .batchFor(plane, ink.source.plane, needs, count, count * entries)
      .addMany(ink, needs, part, shift.x, shift.y);
  }
}
