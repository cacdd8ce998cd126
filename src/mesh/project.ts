// One map of a projection, as an edit.

import { checkMask, checkSource } from '../api/editable.ts';
import { checkArea } from '../check/geometry.ts';
import { checkStyle, FILL_KEYS } from '../check/style.ts';
import { checkLimit, type Fields, integer, keys, refuse } from '../check/values.ts';
import { MAX_PADDING } from '../common/limits.ts';
import { intersect, isEmpty, type Rect, whole } from '../common/rect.ts';
import { NORMALS, SHRINKS, UNITS } from '../common/wgsl.generated.ts';
import type { Read } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Region } from '../memory/handles.ts';
import { Deferred } from '../paint/deferred.ts';
import { mapPatch } from '../plan/mapping.ts';
import { paintOf } from '../plan/paint.ts';
import type { Style } from '../plan/style.ts';
import { Bounds } from '../plan/tiles.ts';
import { facetsOf } from './facets.ts';
import type { Layout } from './layout.ts';
import { type DecalPaint, drawPasses, type Pass } from './project-op.ts';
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
  const deferred = new Deferred<Pass>(target, GROUP, (passes) => drawPasses(target, passes));
  waiting.set(target, deferred);
  return deferred;
}

/** The paint of the facets of one level. Its map is not used: each facet has its own. */
function paintAt(
  level: number,
  texels: SourceTexels,
  style: Style,
  { format }: SurfaceState,
): DecalPaint {
  const halvings = [level % 16, level >> 4] as const;
  const mapping = mapPatch(0, 0, style.cut, style.cut, {
    scaleX: 1,
    scaleY: 1,
    rotation: 0,
    halvings,
    antialias: false,
  });
  const { source, blend, threshold, brush } = paintOf(
    texels,
    style,
    format,
    mapping,
    0,
  ) as DecalPaint;
  const flags = brush.flags | (style.linearFilter ? SHRINKS : 0) | (style.greenDown ? NORMALS : 0);
  return { source, blend, threshold, brush: { ...brush, flags } };
}

/** Sorts paints into groups that one dispatch can bind, along with the mask. Nearly always there is one. */
function bindable(paints: ReadonlyMap<number, DecalPaint>): Map<number, DecalPaint>[] {
  const textures = [...new Set([...paints.values()].map(({ source }) => source.subresource))];
  const groups: Map<number, DecalPaint>[] = [];
  for (const [level, paint] of paints) {
    const group = Math.floor(textures.indexOf(paint.source.subresource) / (UNITS - 1));
    groups[group] = (groups[group] ?? new Map()).set(level, paint);
  }
  return groups;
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
  const facets = facetsOf(projector, reached, { layout, target, style, padding, area });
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
    const paints = new Map<number, DecalPaint>();
    for (const { level } of facets.list)
      if (!paints.has(level)) paints.set(level, paintAt(level, texels, style, target));
    const under = mask && { rect: reads[1].rect, region: maskTexels.part(reads[1].rect) as Region };
    return bindable(paints).map((group) => ({ facets, grid, paints: group, mask: under }));
  });
  if (reads.every((read) => read.from instanceof SourceTexels)) return record;
  // A surface that is read may have projections waiting, and may get more.
  return () => {
    recorder.schedule.flush();
    record();
    recorder.schedule.flush();
  };
}
