// The editing commands, after their arguments are checked.

import { firstTexel, intersect, type Rect } from '../common/rect.ts';
import { solid } from '../plan/batch.ts';
import { drawMany } from '../plan/draw.ts';
import { type Patches, place, type Style, type Texture, unmappedInk } from '../plan/place.ts';
import type { Region } from '../plan/regions.ts';
import { planStrips, type StripColumns, stripBox } from '../plan/strips.ts';
import type { Sheet } from './sheet.ts';

export function applyMany(
  sheet: Sheet,
  texture: Texture,
  style: Style,
  xy: Int32Array | Float32Array,
): void {
  const page = sheet.levels[0].only;
  const { from, cut, opacity } = style;
  const unmapped = style.scaleX === 1 && style.scaleY === 1 && style.rotation === 0;
  const alike = unmapped && !style.wrap && (!style.linearFilter || xy instanceof Int32Array);
  if (!page || !alike || typeof opacity !== 'number') {
    sheet.write((visit) => {
      for (let i = 0; i < xy.length; i += 2)
        place(texture, style, i / 2, xy[i], xy[i + 1], sheet, visit);
    });
    return;
  }

  // Patches that differ only in position share one stamp, and are clipped by the kernels.
  const shift = { x: cut.x - from.x, y: cut.y - from.y };
  sheet.announce((tiles) => {
    for (let i = 0; i < xy.length; i += 2) {
      tiles.mark(
        firstTexel(xy[i]) + shift.x,
        firstTexel(xy[i + 1]) + shift.y,
        cut.width,
        cut.height,
      );
    }
  });
  const ink = unmappedInk(texture, style, opacity, sheet.format);
  drawMany(sheet.engine.schedule, page, ink, xy, shift);
}

export function fill(sheet: Sheet, colour: readonly number[], rect: Rect): void {
  const ink = solid(colour);
  // Zeros need no page made for them.
  const boxes = colour.some(Boolean)
    ? [rect]
    : sheet.levels[0].under(rect).map((page) => intersect(rect, page));
  const patches: Patches = (visit) => {
    for (const box of boxes) visit(box, ink);
  };
  sheet.write(patches);
}

export function paintStrips(sheet: Sheet, strips: StripColumns, sources: readonly Region[]): void {
  const [grid] = sheet.levels;
  const { schedule, tuning } = sheet.engine;
  const indices = new Set(grid.only ? [0] : []);
  sheet.announce((tiles) => {
    for (let i = 0; i < strips.count; i++) {
      const { x, y, width, height } = stripBox(strips, i, sheet.height);
      tiles.mark(x, y, width, height);
    }
    for (const tile of grid.only ? [] : tiles.list) {
      const { x, y } = tiles.rectOf(tile);
      indices.add(grid.indexAt(x, y));
    }
  });
  const reads = sources.map(({ plane }) => plane);
  for (const index of indices) {
    const page = grid.page(index);
    for (let first = 0; first < strips.count; first += tuning.batchPatches) {
      const range = [first, Math.min(first + tuning.batchPatches, strips.count)] as const;
      const op = planStrips(strips, sources, page, sheet.height, page.plane, range, tuning.depth);
      if (op.passes.length > 0) schedule.add(op, reads, page.plane);
    }
  }
}
