// Plans the copy from an upright surface with straight alpha to an engine's texture.

import { BLENDS } from '../common/blends.ts';
import { FORMATS, type Format, fullValue } from '../common/formats.ts';
import { type Rect, whole } from '../common/rect.ts';
import { solid } from '../plan/batch.ts';
import { draw } from '../plan/draw.ts';
import { Grid } from '../plan/grid.ts';
import { ALL_CHANNELS, place, type Style } from '../plan/place.ts';
import type { Plane, Region } from '../plan/regions.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { Engine } from '../record/engine.ts';
import type { Outlet } from './host.ts';

const ALPHA = 0b1000;

/** Draws one region on another of its size. */
function redraw(
  schedule: Schedule,
  from: Region,
  to: Region,
  changes: Partial<Style>,
): void {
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

/**
 * Copies rectangles of one mip level to that level of an outlet. Returns the regions of the atlas that
 * they pass through, which the caller retires.
 */
export function carry(
  engine: Engine,
  schedule: Schedule,
  plane: Plane,
  rects: readonly Rect[],
  outlet: Outlet,
): Region[] {
  const { texture, flipped, premultiplied } = outlet;
  const format = FORMATS[texture.format as Format];
  const regions = rects.map((rect) => ({ ...rect, plane }));
  // All are converted before any is exported, so that they share a dispatch.
  const converted = (flipped || premultiplied ? regions : []).map((from) => {
    const to = engine.atlas.allocate(plane.format, from);
    convert(schedule, from, to, outlet);
    return to;
  });
  regions.forEach((region, i) => {
    const from = converted[i] ?? region;
    const y = flipped ? plane.height - region.y - region.height : region.y;
    const to = { x: region.x, y, level: plane.level };
    schedule.add({ kind: 'export', from, texture, format, to }, [from.plane]);
  });
  return converted;
}
