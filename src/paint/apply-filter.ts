// A filter as an edit. Its results are made apart, chunk by chunk, and then laid on the surface as patches,
// which bring the mask, the opacity and the channel locks.

import { checkMask, stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { checkArea } from '../check/geometry.ts';
import { checkStyle } from '../check/style.ts';
import type { Fields } from '../check/values.ts';
import { BLENDS } from '../common/blends.ts';
import { between, intersect, isEmpty, type Rect, translate, union, whole } from '../common/rect.ts';
import { WRAPS } from '../common/wgsl.generated.ts';
import { drawPatch } from '../edit/draw.ts';
import type { Read } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { paintOf } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';
import { withAlphaLock } from './alpha-lock.ts';
import { gatherable, piecesOf } from './gather.ts';
import { type Filter, runFilter } from './window.ts';

/** The most texels in a chunk, with its margins above and below. It bounds the memory between a blur's passes. */
const CHUNK_TEXELS = 2 ** 22;

export interface Planned extends Filter {
  /** Whether zeros stay zeros, so that no page need be made for them. */
  readonly keepsZeros: boolean;
  /** What it reads, if not the surface. */
  readonly from?: Read['from'];
  /** The default of that option. */
  readonly channels?: string | undefined;
}

/** Chunks are as tall as a texture can be, because a blur does the rows of their margins over again. */
function chunksOf(area: Rect, target: SurfaceState, reach: number): Rect[] {
  const { maxSide } = target.recorder;
  const height = Math.min(area.height, target.height <= maxSide ? maxSide : maxSide - 2 * reach);
  const widest = Math.min(
    CHUNK_TEXELS / Math.min(height + 2 * reach, target.height),
    maxSide - 2 * reach,
  );
  const width = Math.floor(widest / TILE) * TILE;
  const chunks: Rect[] = [];
  for (let y = area.y; y < area.y + area.height; y += height) {
    for (let x = area.x; x < area.x + area.width; x += width)
      chunks.push(intersect(area, { x, y, width, height }));
  }
  return chunks.filter((chunk) => !isEmpty(chunk));
}

/** The parts of a chunk that lie within a filter's reach of a page. Elsewhere a paged surface is zeros. */
function nearPages(chunk: Rect, from: Read['from'], { reach, options }: Filter): Rect[] {
  if (from instanceof SourceTexels || from.levels[0].only) return [chunk];
  // On a surface so small, wrapping brings every texel within reach.
  if (options & WRAPS && reach > Math.min(from.width, from.height)) return [chunk];
  const grown = ({ x, y, width, height }: Rect): Rect =>
    between(x - reach, y - reach, x + width + reach, y + height + reach);
  const near = piecesOf(grown(chunk), from, Boolean(options & WRAPS)).flatMap(({ piece, shows }) =>
    from.levels[0]
      .partsOf(shows)
      .map(({ rect }) =>
        intersect(grown(translate(rect, piece.x - shows.x, piece.y - shows.y)), chunk),
      ),
  );
  // Rows of pages are joined where they touch, and left apart where clear rows lie between.
  const parts: Rect[] = [];
  for (const rect of near.sort((a, b) => a.y - b.y)) {
    const last = parts.at(-1);
    if (last && rect.y <= last.y + last.height) parts[parts.length - 1] = union(last, rect);
    else parts.push(rect);
  }
  return parts;
}

export function applyFilter(
  surface: Editable,
  options: Fields<string>,
  plan: (target: SurfaceState) => Planned,
): void {
  const target = stateOf(surface).checkWritable();
  const { recorder, format, width, height } = target;
  const filter = plan(target);
  const { opacity, channels = filter.channels, space } = options;
  const mask = options.mask === undefined ? undefined : checkMask(recorder, options.mask);
  // `cutout` fades in premultiplied colour.
  const fades = mask || (opacity !== undefined && opacity !== 1);
  const like = { width, height, format, blends: BLENDS };
  const style = checkStyle(
    withAlphaLock(target, {
      blend: fades ? 'cutout' : 'replace',
      threshold: 0,
      opacity,
      channels,
      space,
      mask,
    }),
    like,
    like,
  );

  const area = intersect(checkArea('rect', options.rect, target), whole(mask ?? target));
  const boxes = chunksOf(area, target, filter.reach)
    .flatMap((chunk) => (mask ? nearPages(chunk, mask, { ...filter, reach: 0 }) : [chunk]))
    .flatMap((chunk) => (filter.keepsZeros ? nearPages(chunk, target, filter) : [chunk]));
  if (boxes.length === 0) return;
  const { from = target } = filter;
  record({
    kind: 'kernel',
    target,
    reads: mask ? boxes.map((rect) => ({ from: mask, rect })) : [],
    boxes,
    draw(schedule, masks) {
      const formats = { input: from.format.storage, result: format.storage };
      runFilter(recorder, filter, gatherable(from), formats, boxes).forEach((result, i) => {
        const paint = paintOf({ part: () => result }, style, format, undefined, 0);
        drawPatch(schedule, target.levels[0], boxes[i], paint, undefined, masks[i]);
      });
    },
  });
}
