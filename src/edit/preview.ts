// A preview is drawn after all of a submit's edits, and erased before those of the next.

import { draw, drawPatch, tilesOf } from './draw.ts';
import type { Edit } from './edit.ts';
import { RegionSnapshot } from './region-snapshot.ts';
import { SourceTexels } from './source-texels.ts';
import type { SurfaceState } from './surface-state.ts';

export interface Preview {
  readonly edit: Edit;
  /** The texels of its reads, as they were at the call. */
  readonly sources: readonly SourceTexels[];
}

export function setPreview(edit: Edit): void {
  const { target } = edit;
  target.residency?.reserve(tilesOf(edit), false);
  const sources = edit.reads.map((read) => SourceTexels.of(read, true));
  clearPreview(target);
  target.touch();
  target.preview = { edit, sources };
}

export function clearPreview(surface: SurfaceState): void {
  if (!surface.preview) return;
  surface.touch();
  for (const source of surface.preview.sources) source.release();
  surface.preview = undefined;
}

export function drawPreview(surface: SurfaceState): void {
  const { preview, recorder } = surface;
  if (!preview || preview.sources.some(({ lost }) => lost)) return;
  const tiles = tilesOf(preview.edit);
  setCovered(
    surface,
    tiles.rects().map((rect) => new RegionSnapshot(surface, rect)),
  );
  draw(recorder.schedule, preview.edit, preview.sources);
  surface.dirty[0].include(tiles);
}

export function erasePreview(surface: SurfaceState): void {
  const { covered, recorder, levels, dirty } = surface;
  if (covered.length === 0) return;
  for (const snapshot of covered) {
    for (const { box, paint } of snapshot.patches())
      drawPatch(recorder.prologue, levels[0], box, paint);
    dirty[0].markRect(snapshot.rect);
    recorder.log.retire(() => snapshot.release());
  }
  setCovered(surface, []);
}

function setCovered(surface: SurfaceState, snapshots: readonly RegionSnapshot[]): void {
  const { log } = surface.recorder;
  log.set(surface, 'covered', snapshots);
  // A wrapped texture must lose its preview even after its surface has gone.
  const wrapped = surface.levels[0].only?.subresource.texture.external;
  log.repeat(() => (wrapped || !surface.destroyed) && surface.touch());
}
