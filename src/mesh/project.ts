// One map of a projection, as an edit.

import { checkedRead, checkMask, checkSource } from '../api/editable.ts';
import { checkArea } from '../check/geometry.ts';
import { checkStyle, FILL_KEYS } from '../check/style.ts';
import { checkLimit, type Fields, integer, keys, refuse } from '../check/values.ts';
import { MAX_PADDING } from '../common/limits.ts';
import { intersect, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Read } from '../edit/edit.ts';
import { setPreview } from '../edit/preview.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { withAlphaLock } from '../paint/alpha-lock.ts';
import { Deferred } from '../paint/deferred.ts';
import { Bounds } from '../plan/tiles.ts';
import { batchesOf, type Pass, passesOf } from './batch.ts';
import { facetsOf } from './facets.ts';
import type { Geometry } from './geometry.ts';
import type { Layout } from './layout.ts';
import { imageLook, imagePaints } from './looks.ts';
import { gridOf } from './occluders.ts';
import { projectOp } from './project-op.ts';
import { checkProjector, type Projector, type Reached, trianglesIn } from './projector.ts';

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

/** A projection on one map, checked and cut into facets. */
export interface Decal {
  readonly target: SurfaceState;
  readonly boxes: readonly Rect[];
  /** The source, and the mask if it has one. */
  readonly reads: readonly Read[];
  passes(sources: readonly SourceTexels[]): Pass[];
}

export function checkPadding(value: unknown, fallback: number): number {
  const padding = value === undefined ? fallback : integer('padding', value, 0);
  checkLimit('padding', padding, MAX_PADDING, 'Ask for less.');
  return padding;
}

function drawPasses(target: SurfaceState, passes: readonly Pass[]): void {
  for (const batch of batchesOf(passes)) target.recorder.schedule.add(projectOp(target, batch));
}

/** Projections wait together, on all surfaces. */
const GROUP = {};
const waiting = new WeakMap<SurfaceState, Deferred<Pass>>();

function deferredOf(target: SurfaceState): Deferred<Pass> {
  const known = waiting.get(target);
  if (known) return known;
  const deferred = new Deferred<Pass>(target, GROUP, (passes) => drawPasses(target, passes));
  waiting.set(target, deferred);
  return deferred;
}

function boundsOf(rects: readonly Rect[]): Rect {
  const bounds = new Bounds();
  for (const { x, y, width, height } of rects) bounds.add(x, y, x + width, y + height);
  return bounds.rect();
}

export function projectionOf(geometry: Geometry, options: Fields<string>): Projection {
  const projector = checkProjector(options);
  const reached = trianglesIn(geometry, projector);
  return { projector, reached, grid: projector.occlude ? gridOf(reached) : undefined };
}

/** Checks one map's options, with its `source`. There is no decal if it would paint nothing. */
export function decalOf(
  { projector, reached, grid }: Projection,
  layout: Layout,
  target: SurfaceState,
  options: Fields<string>,
): Decal | undefined {
  const { recorder } = target;
  const from = checkSource(recorder, options.source);
  const { filter = 'linear' } = options;
  const style = checkStyle(
    { ...withAlphaLock(target, options), filter, rotation: 0 },
    from,
    target,
  );
  const [{ from: taken, cut }] = style.crops;
  if (cut.width < taken.width || cut.height < taken.height)
    refuse('from', options.from, 'a rectangle that lies within the source');
  const padding = checkPadding(options.padding, 4);
  const mask = options.mask === undefined ? undefined : checkMask(recorder, options.mask);
  const area = intersect(checkArea('clip', options.clip, target), whole(mask ?? target));
  if (isEmpty(cut)) return undefined;
  const look = imageLook(projector, style, target.format);
  const facets = facetsOf(projector, reached, { layout, target, look, padding, area });
  if (facets.list.length === 0) return undefined;

  const reads = [checkedRead(from, cut)];
  if (mask) reads.push(checkedRead(mask, boundsOf(facets.list)));
  const passes: Decal['passes'] = ([texels, maskTexels]) => {
    const paints = imagePaints(facets.list, texels, style, target.format);
    const under = mask && { rect: reads[1].rect, region: maskTexels.part(reads[1].rect) };
    return passesOf({ facets, grid, paints, mask: under });
  };
  return { target, boxes: facets.list, reads, passes };
}

/** Refuses a decal, or returns the function that records it. */
export function planDecal({ target, boxes, reads, passes }: Decal): () => void {
  const { schedule } = target.recorder;
  const record = deferredOf(target).plan(boxes, reads, passes);
  if (reads.every((read) => read.from instanceof SourceTexels)) return record;
  // A surface that is read may have projections waiting, and may get more.
  return () => {
    schedule.flush();
    record();
    schedule.flush();
  };
}

export function previewDecal({ target, boxes, reads, passes }: Decal): void {
  setPreview({
    kind: 'kernel',
    target,
    reads,
    boxes,
    draw: (_, sources) => drawPasses(target, passes(sources)),
  });
}
