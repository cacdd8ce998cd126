import type { Rect } from '../common/rect.ts';
import { TileSet } from '../plan/tiles.ts';
import type { SurfaceState } from './surface-state.ts';

/**
 * Gathers where a surface is written, and tells a listener once the running code has returned. Returns a
 * function that stops it.
 */
export function watchChanges(surface: SurfaceState, listener: (rects: Rect[]) => void): () => void {
  const changed = new TileSet(surface);
  const report = (): void => {
    const rects = changed.runs();
    changed.clear();
    if (rects.length > 0) listener(rects);
  };
  const gather = (tiles: TileSet): void => {
    if (changed.list.length === 0) queueMicrotask(report);
    changed.include(tiles);
  };
  const stop = (): void => {
    surface.listeners.delete(gather);
    surface.onDestroy.delete(stop);
    changed.clear();
  };
  surface.listeners.add(gather);
  surface.onDestroy.add(stop);
  return stop;
}
