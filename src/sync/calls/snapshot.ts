import { stateOf } from '../../api/editable.ts';
import type { Editable } from '../../api/patcher.ts';
import { Source } from '../../api/source.ts';
import { type Rect, whole } from '../../common/rect.ts';
import { SourceTexels } from '../../edit/source-texels.ts';
import type { SurfaceState } from '../../edit/surface-state.ts';
import { checkShareable } from '../log/encoded-source.ts';

const snapshots = new WeakMap<SurfaceState, Source>();

/** A rectangle of a surface as a source for peers, which the caller destroys. */
export function copyOf(surface: Editable, rect: Rect): Source {
  const copy = SourceTexels.copy(stateOf(surface), checkShareable(rect));
  // The copy has the surface's coordinates. These texels take its region over, and start at 0, 0.
  const texels = new SourceTexels(copy.recorder, copy.format, copy.region);
  texels.bases.push(...copy.bases);
  return new Source(texels, surface);
}

/**
 * All of a surface as a source for peers. It is the same one until the surface is written or destroyed,
 * which destroys it, so any number of calls copy and send an unchanged mask once.
 */
export function snapshotOf(surface: Editable): Source {
  const state = stateOf(surface);
  const known = snapshots.get(state);
  if (known) return known;

  const source = copyOf(surface, whole(state));
  const drop = (): void => {
    if (!state.listeners.delete(drop)) return;
    state.onDestroy.delete(drop);
    snapshots.delete(state);
    source.destroy();
  };
  snapshots.set(state, source);
  state.listeners.add(drop);
  state.onDestroy.add(drop);
  state.recorder.log.whenCancelled(drop);
  return source;
}
