// A surface that has stopped sharing still shows the log, and sharing it again would draw that log a second time.

import { PatchError } from '../../common/errors.ts';
import type { SurfaceState } from '../../edit/surface-state.ts';
import { FREED } from '../../history/tile-pool.ts';
import type { TileCopies } from '../../paint/fresh-tiles.ts';
import type { TileSet } from '../../plan/tiles.ts';
import type { Sharing } from '../options.ts';

/** By what was shared: the names of the logs that it shows, by their document. */
const shown = new WeakMap<object, WeakMap<object, Set<string>>>();

/** Returns what takes the note back. */
export function noteShown(shared: object, { doc, name }: Sharing): () => void {
  const docs = shown.get(shared) ?? new WeakMap();
  const names = docs.get(doc) ?? new Set();
  shown.set(shared, docs.set(doc, names.add(name)));
  return () => names.delete(name);
}

/** The note lasts until every tile that the log wrote has been written again, as when the caller puts the start back. */
export function noteShared(
  surface: SurfaceState,
  sharing: Sharing,
  written: readonly TileCopies[],
): void {
  const left = new Set(written.flatMap(({ tiles }) => tiles).filter((tile) => tile !== FREED));
  if (left.size === 0) return;
  const forget = noteShown(surface, sharing);
  const listen = ({ list }: TileSet): void => {
    for (const tile of list) left.delete(tile);
    if (left.size > 0) return;
    forget();
    surface.listeners.delete(listen);
  };
  surface.listeners.add(listen);
}

export function refuseSharedBefore(
  shared: { readonly label: string },
  { doc, name }: Sharing,
): void {
  if (!shown.get(shared)?.get(doc)?.has(name)) return;
  const message = `"${shared.label}" shows this document's log already, and would draw it a second time. Share a new one with the starting texels.`;
  throw new PatchError('wrong-state', message);
}
