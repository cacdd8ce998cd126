// One map of a projection, as an edit.

import { checkMask, checkSource } from '../api/editable.ts';
import { checkArea } from '../check/geometry.ts';
import { checkStyle, FILL_KEYS } from '../check/style.ts';
import { checkLimit, type Fields, integer, keys, refuse } from '../check/values.ts';
import { MAX_PADDING } from '../common/limits.ts';
import { intersect, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Read } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { Deferred } from '../paint/deferred.ts';
import { Bounds } from '../plan/tiles.ts';
import { batchesOf, type Pass, passesOf } from './batch.ts';
import { facetsOf } from './facets.ts';
import type { Layout } from './layout.ts';
import { imageLook, imagePaints } from './looks.ts';
import { projectOp } from './project-op.ts';
import type { Projector, Reached } from './projector.ts';

export const MAP_KEYS = keys<string>(
  ...FILL_KEYS,
  'from',
  'tint',
  'filter',
  'normalFormat',
  'as',
  'layout',
  'padding',
);

/** What all the maps of a projection share. */
export interface Projection {
  readonly projector: Projector;
  readonly reached: Reached;
  readonly grid: Uint32Array | undefined;
}

export function checkPadding(value: unknown, fallback: number): number {
  const padding = value === undefined ? fallback : integer('padding', value, 0);
  checkLimit('padding', padding, MAX_PADDING, 'Ask for less.');
  return padding;
}

/** Projections wait together, on all surfaces. */
const GROUP = {};
const waiting = new WeakMap<SurfaceState, Deferred<Pass>>();

function deferredOf(target: SurfaceState): Deferred<Pass> {
  const known = waiting.get(target);
  if (known) return known;
  const deferred = new Deferred<Pass>(target, GROUP, (passes) => {
    for (const batch of batchesOf(passes)) target.recorder.schedule.add(projectOp(target, batch));
  });
  waiting.set(target, deferred);
  return deferred;
}

function boundsOf(rects: readonly Rect[]): Rect {
  const bounds = new Bounds();
  for (const { x, y, width, height } of rects) bounds.add(x, y, x + width, y + height);
  return bounds.rect();
}

/** Refuses a map of a projection, or returns the function that records it. */
export function planMap(
  { projector, reached, grid }: Projection,
  layout: Layout,
  target: SurfaceState,
  source: unknown,
  options: Fields<string>,
): () => void {
  const { recorder } = target;
  const from = checkSource(recorder, source);
  const { filter = 'linear' } = options;
  const style = checkStyle({ ...options, filter, rotation: 0 }, from, target);
  const [{ from: taken, cut }] = style.crops;
  if (cut.width < taken.width || cut.height < taken.height)
    refuse('from', options.from, 'a rectangle that lies within the source');
  const padding = checkPadding(options.padding, 4);
  const mask = options.mask === undefined ? undefined : checkMask(recorder, options.mask);
  const area = intersect(checkArea('clip', options.clip, target), whole(mask ?? target));
  if (isEmpty(cut)) return () => {};
  const look = imageLook(projector, style, target.format);
  const facets = facetsOf(projector, reached, { layout, target, look, padding, area });
  if (facets.list.length === 0) return () => {};

  const reads: Read[] = [{ from, rect: cut }];
  if (mask) reads.push({ from: mask, rect: boundsOf(facets.list) });
  for (const { rect } of reads)
    checkLimit(
      'The longer side of the source or the mask under the decal',
      Math.max(rect.width, rect.height),
      recorder.maxSide,
      'Take less with from or clip.',
    );

  const record = deferredOf(target).plan(facets.list, reads, ([texels, maskTexels]) => {
    const paints = imagePaints(facets.list, texels, style, target.format);
    const under = mask && { rect: reads[1].rect, region: maskTexels.part(reads[1].rect) };
    return passesOf({ facets, grid, paints, mask: under });
  });
  if (reads.every((read) => read.from instanceof SourceTexels)) return record;
  // A surface that is read may have projections waiting, and may get more.
  return () => {
    recorder.schedule.flush();
    record();
    recorder.schedule.flush();
  };
}
