// Plans the copy from an upright surface with straight alpha to an engine's texture.

import { BLENDS } from '../common/blends.ts';
import { FORMATS, type Format, fullValue } from '../common/formats.ts';
import { intersect, type Rect, whole } from '../common/rect.ts';
import type { Atlas } from '../gpu/atlas.ts';
import { solid } from '../plan/batch.ts';
import { draw } from '../plan/draw.ts';
import { Grid, onPage } from '../plan/grid.ts';
import { ALL_CHANNELS, place, type Style } from '../plan/place.ts';
import type { Region } from '../plan/regions.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { Outlet } from './host.ts';

const ALPHA = 0b1000;

/** Draws one region on another of its size. */
function redraw(schedule: Schedule, from: Region, to: Region, changes: Partial<Style>): void {
  const style: Style = {
    from: whole(from),
    cut: whole(from),
    blend: BLENDS.replace,
    threshold: 0,
    opacity: 1,
    scaleX: 1,
    scaleY: 1,
    rotation: 0,
    tint: undefined,
    channels: ALL_CHANNELS,
    linearFilter: false,
    linearLight: false,
    wrap: false,
    ...changes,
  };
  const grid = Grid.of(to.plane, undefined);
  const format = FORMATS[to.plane.format];
  place({ part: () => from }, style, 0, to.x, to.y, { ...to.plane, format }, (box, ink) =>
    draw(schedule, grid, box, ink),
  );
}

/** Copies a region to another of its size, as an outlet holds texels. */
export function convert(
  schedule: Schedule,
  from: Region,
  to: Region,
  { flipped, premultiplied }: Omit<Outlet, 'texture'>,
): void {
  const scaleY = flipped ? -1 : 1;
  if (premultiplied) {
    // Laid over black, a colour is multiplied by its alpha.
    const black = solid([0, 0, 0, fullValue(FORMATS[to.plane.format])]);
    draw(schedule, Grid.of(to.plane, undefined), to, black);
    redraw(schedule, from, to, { scaleY, blend: BLENDS.over });
  }
  redraw(schedule, from, to, { scaleY, channels: premultiplied ? ALPHA : ALL_CHANNELS });
}

/** The parts of some rectangles that lie on pages. The rest has always been zeros. */
export function partsOf(grid: Grid, rects: readonly Rect[]): { rect: Rect; from: Region }[] {
  return rects.flatMap((area) =>
    grid.under(area).map((page) => {
      const rect = intersect(area, page);
      return { rect, from: onPage(page, rect) };
    }),
  );
}

/**
 * Copies rectangles of a grid to a mip level of an outlet. Returns the regions of the atlas that they
 * pass through, which the caller retires.
 */
export function carry(
  atlas: Atlas,
  schedule: Schedule,
  grid: Grid,
  rects: readonly Rect[],
  outlet: Outlet,
  level: number,
): Region[] {
  const { texture, flipped, premultiplied } = outlet;
  const format = FORMATS[texture.format as Format];
  const parts = partsOf(grid, rects);
  // All are converted before any is exported, so that they share a dispatch.
  const converted = (flipped || premultiplied ? parts : []).map(({ from }) => {
    const to = atlas.allocate(from.plane.format, from);
    convert(schedule, from, to, outlet);
    return to;
  });
  parts.forEach(({ rect, from: unconverted }, i) => {
    const from = converted[i] ?? unconverted;
    const to = { x: rect.x, y: flipped ? grid.height - rect.y - rect.height : rect.y, level };
    schedule.add({ kind: 'export', from, texture, format, to }, [from.plane]);
  });
  return converted;
}
