// For each kind of edit: where it lands, and the ops that draw it.

import type { Rect } from '../common/rect.ts';
import type { Page, PageTable } from '../plan/page-table.ts';
import { type Paint, paintOf } from '../plan/paint.ts';
import { place } from '../plan/place.ts';
import type { Schedule } from '../plan/schedule.ts';
import { planStrips, stripBox } from '../plan/strips.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Edit, PatchesEdit, StripsEdit } from './edit.ts';
import type { SourceTexels } from './source-texels.ts';

/** The tiles that an edit may write. The set holds until the target's next edit. */
export function tilesOf(edit: Edit): TileSet {
  const { target } = edit;
  const tiles = target.written;
  tiles.clear();
  if (edit.kind === 'rects') {
    for (const { box } of edit.patches) tiles.markRect(box);
  } else if (edit.kind === 'strips') {
    for (let i = 0; i < edit.columns.count; i++)
      tiles.markRect(stripBox(edit.columns, i, target.height));
  } else if (edit.corners) {
    tiles.markMany(edit.corners, edit.style.cut);
  } else {
    place(edit.style, edit.xy, target, (box) => tiles.markRect(box));
  }
  return tiles;
}

/** Schedules an edit's writes. `sources` has the texels of each of its reads. */
export function draw(schedule: Schedule, edit: Edit, sources: readonly SourceTexels[]): void {
  if (edit.kind === 'patches') drawPatches(schedule, edit, sources[0]);
  else if (edit.kind === 'strips') drawStrips(schedule, edit, sources);
  else
    for (const { box, paint } of edit.patches)
      drawPatch(schedule, edit.target.levels[0], box, paint);
}

function drawPatches(
  schedule: Schedule,
  { target, style, xy, corners }: PatchesEdit,
  source: SourceTexels,
): void {
  const { format } = target;
  const table = target.levels[0];
  if (corners && table.only) {
    schedule.drawMany(
      table.only.subresource,
      paintOf(source, style, format, undefined, 0),
      corners,
    );
  } else {
    place(style, xy, target, (box, mapping, index) =>
      drawPatch(schedule, table, box, paintOf(source, style, format, mapping, index)),
    );
  }
}

/** Clips a patch to each page under it, which is made if need be. */
export function drawPatch(schedule: Schedule, table: PageTable, box: Rect, paint: Paint): void {
  if (table.only) drawOnPage(schedule, table.only, box, paint);
  else for (const page of table.under(box, true)) drawOnPage(schedule, page, box, paint);
}

function drawOnPage(schedule: Schedule, page: Page, box: Rect, paint: Paint): void {
  const left = Math.max(box.x, page.x);
  const top = Math.max(box.y, page.y);
  const width = Math.min(box.x + box.width, page.x + page.width) - left;
  const height = Math.min(box.y + box.height, page.y + page.height) - top;
  if (width <= 0 || height <= 0) return;
  const to = { subresource: page.subresource, x: left - page.x, y: top - page.y, width, height };
  if (paint.brush?.mapping) schedule.draw(to, paint, left, top);
  else schedule.draw(to, paint, left - box.x, top - box.y);
}

function drawStrips(schedule: Schedule, edit: StripsEdit, sources: readonly SourceTexels[]): void {
  const { target, columns } = edit;
  const [table] = target.levels;
  const { batchPatches, depth } = schedule.tuning;
  const regions = sources.map(({ region }) => region);
  for (const page of table.holding(target.written)) {
    for (let first = 0; first < columns.count; first += batchPatches) {
      const range = [first, Math.min(first + batchPatches, columns.count)] as const;
      const op = planStrips(columns, regions, page, target.height, range, depth);
      if (op.passes.length > 0) schedule.add(op);
    }
  }
}
