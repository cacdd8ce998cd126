// For each kind of edit: where it lands, and the ops that draw it.

import { intersect, isEmpty, type Rect } from '../common/rect.ts';
import { onPage, type PageTable } from '../plan/page-table.ts';
import { type Paint, paintOf } from '../plan/paint.ts';
import { place } from '../plan/place.ts';
import type { Schedule } from '../plan/schedule.ts';
import { planStrips, stripBox } from '../plan/strips.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Edit, StripsEdit } from './edit.ts';
import type { SourceTexels } from './source-texels.ts';

/** The tiles that an edit may write. The set holds until the target's next edit. */
export function tilesOf(edit: Edit): TileSet {
  const { target, clip } = edit;
  const tiles = target.written;
  const mark = (box: Rect): void => tiles.markRect(clip ? intersect(box, clip) : box);
  tiles.clear();
  if (edit.kind === 'rects') {
    for (const { box } of edit.patches) mark(box);
  } else if (edit.kind === 'kernel') {
    edit.boxes.forEach(mark);
  } else if (edit.kind === 'strips') {
    for (let i = 0; i < edit.columns.count; i++) mark(stripBox(edit.columns, i, target.height));
  } else if (edit.corners && !clip) {
    tiles.markMany(edit.corners, edit.style.cut);
  } else {
    place(edit.style, edit.xy, target, mark);
  }
  return tiles;
}

/** Schedules an edit's writes. `sources` has the texels of each of its reads. */
export function draw(schedule: Schedule, edit: Edit, sources: readonly SourceTexels[]): void {
  const { target, clip } = edit;
  const table = target.levels[0];
  const mask = edit.masked ? sources.at(-1) : undefined;
  if (edit.kind === 'rects') {
    for (const { box, paint } of edit.patches) drawPatch(schedule, table, box, paint, clip, mask);
  } else if (edit.kind === 'kernel') {
    edit.draw(schedule, sources);
  } else if (edit.kind === 'strips') {
    drawStrips(schedule, edit, sources);
  } else if (edit.corners && !clip && table.only) {
    const paint = paintOf(sources[0], edit.style, target.format, undefined, 0);
    schedule.drawMany(table.only.subresource, paint, edit.corners);
  } else {
    place(edit.style, edit.xy, target, (box, mapping, index) => {
      const paint = paintOf(sources[0], edit.style, target.format, mapping, index);
      drawPatch(schedule, table, box, paint, clip, mask);
    });
  }
}

/** Clips a patch to each page under it, which is made if need be. */
export function drawPatch(
  schedule: Schedule,
  table: PageTable,
  box: Rect,
  paint: Paint,
  clip?: Rect,
  mask?: SourceTexels,
): void {
  const shown = clip ? intersect(box, clip) : box;
  for (const page of table.only ? [table.only] : table.under(shown, true)) {
    const rect = intersect(shown, page);
    if (isEmpty(rect)) continue;
    const corner = paint.brush?.mapping ? table.rect : box;
    const masked = mask ? { ...paint, mask: mask.part(rect) } : paint;
    schedule.draw(onPage(page, rect), masked, rect.x - corner.x, rect.y - corner.y);
  }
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
