// The way of an edit. `record` runs at each call, and `finish` once before the recorded ops are encoded.
// Neither touches WebGPU: they add plain ops to the schedule.

import type { BlendMode } from '../common/blends.ts';
import type { Rect } from '../common/rect.ts';
import type { Region } from '../memory/handles.ts';
import { mipMode, planMips } from '../plan/mips.ts';
import { texturesOf } from '../plan/page-table.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { TileSet } from '../plan/tiles.ts';
import { draw, tilesOf } from './draw.ts';
import { type Edit, rectsEdit } from './edit.ts';
import { clearPreview, drawPreview, erasePreview } from './preview.ts';
import type { Recorder } from './recorder.ts';
import { SourceTexels } from './source-texels.ts';
import type { SurfaceState } from './surface-state.ts';

export function record(edit: Edit): void {
  const { target } = edit;
  const tiles = target.tracksTiles ? tilesOf(edit) : undefined;
  // The last step that can refuse the call.
  if (tiles) target.residency?.reserve(tiles, true);
  target.touch();
  // Reads of the target itself are copied, since the edit changes them.
  const sources: SourceTexels[] = [];
  for (const read of edit.reads) sources.push(SourceTexels.of(read, read.from === target));
  // Undo, and reads in progress, copy the tiles that are about to change.
  if (tiles?.list.length) {
    for (const it of target.captures) if (it !== edit.undoing) it.capture(target, tiles);
  }
  draw(target.recorder.schedule, edit, sources);
  if (tiles) markChanged(target, tiles);
  for (const source of sources) source.release();
}

/** Records all of a source at a texel. Most calls are this plain, and a frame may have thousands alike. */
export function recordPlain(
  target: SurfaceState,
  source: Region,
  blend: BlendMode,
  x: number,
  y: number,
): void {
  const { width, height } = source;
  const { schedule } = target.recorder;
  // If no stage asks where it lands, and no edge clips it, drawing is all that is left of `record`.
  const inside = x >= 0 && y >= 0 && x + width <= target.width && y + height <= target.height;
  const subresource = inside && !target.tracksTiles && target.levels[0].only?.subresource;
  if (subresource && schedule.repeat(subresource, source, blend, x, y)) return;
  const paint = { source, blend, threshold: blend.threshold ?? 0, brush: undefined };
  if (subresource) {
    target.touch();
    schedule.draw({ subresource, x, y, width, height }, paint);
  } else {
    record(rectsEdit(target, [{ box: { x, y, width, height }, paint }]));
  }
}

export function finish({ touched, schedule, update }: Recorder): void {
  update?.();
  schedule.flush();
  for (const surface of touched) {
    if (surface.refused) continue;
    erasePreview(surface);
    drawPreview(surface);
    propagate(surface);
    for (const mirror of surface.mirrors) mirror.update();
    surface.residency?.prune();
  }
  touched.clear();
}

function markChanged(surface: SurfaceState, tiles: TileSet): void {
  if (tiles.list.length === 0) return;
  surface.dirty[0].include(tiles);
  for (const listener of surface.listeners) listener(tiles);
}

/** Passes the first level's changes on: down the mip chain, to the output texture, and to mirrors. */
export function propagate({
  recorder: { schedule },
  levels,
  dirty,
  format,
  mipFilter,
  mirrors,
}: SurfaceState): void {
  if (dirty[0].list.length === 0) return;
  for (const { stale } of mirrors) stale.include(dirty[0]);
  planMips(schedule, levels, dirty, mipMode(format, mipFilter));
  levels.forEach((table, i) => {
    const [anyPage] = table.pages.values();
    for (const rect of anyPage?.output ? dirty[i].rects() : []) {
      for (const { page, region } of table.partsOf(rect)) {
        if (page.output) schedule.add({ kind: 'export', from: region, texture: page.output });
      }
    }
    dirty[i].clear();
  });
}

/** Brings the mips up to date, without the preview, for the next op to read. */
export function updateMips(surface: SurfaceState): void {
  surface.touch();
  for (const { rect } of surface.covered) surface.dirty[0].markRect(rect);
  propagate(surface);
}

/** Takes in the texels that a new surface's texture came with. */
export function importTexture(surface: SurfaceState): void {
  const { recorder, levels, dirty } = surface;
  recorder.log.repeat(() => surface.destroyed || importTexture(surface));
  importOutput(surface, recorder.schedule, levels[0].rect);
  if (levels.length > 1) dirty[0].markRect(levels[0].rect);
}

/** Takes in a write from outside. It is on the queue already, so it precedes all recorded work. */
export function invalidate(surface: SurfaceState, rect: Rect): void {
  const { recorder, written } = surface;
  recorder.log.repeat(() => surface.destroyed || invalidate(surface, rect));
  importOutput(surface, recorder.prologue, rect);
  for (const snapshot of surface.covered) snapshot.retake(recorder.prologue, rect);
  written.clear();
  written.markRect(rect);
  markChanged(surface, written);
}

function importOutput(surface: SurfaceState, schedule: Schedule, rect: Rect): void {
  surface.touch();
  for (const { page, region: to } of surface.levels[0].partsOf(rect)) {
    if (page.output) schedule.add({ kind: 'import', texture: page.output, x: to.x, y: to.y, to });
  }
}

/** The recorded work still runs. */
export function destroySurface(surface: SurfaceState): void {
  if (surface.destroyed) return;
  const { recorder, levels } = surface;
  for (const end of [...surface.onDestroy]) end();
  clearPreview(surface);
  if (!surface.refused) {
    // Now and not at the submit, so that the texture can be wrapped again at once.
    surface.touch();
    erasePreview(surface);
    propagate(surface);
  }
  surface.destroyed = true;
  recorder.surfaces.delete(surface);
  const pages = levels.flatMap((table) => [...table.pages.values()]);
  for (const texture of pages.flatMap(texturesOf)) recorder.resources.release(texture);
}

/** After the GPU has refused memory: ends the surfaces that needed it, and drops the pages that lack it. */
export function dropRefused({ surfaces }: Recorder): void {
  for (const surface of surfaces) {
    surface.residency?.dropRefused();
    surface.refused = surface.bases.some(({ failed }) => failed);
    if (surface.refused) destroySurface(surface);
  }
}
