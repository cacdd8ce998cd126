// Fills the slots of the tiles that a stroke reaches for the first time: with the mask, and with the paint's texels.

import { pair } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect, type Size, translate, whole } from '../common/rect.ts';
import type { Read } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Journal } from '../history/journal.ts';
import type { TileRun } from '../history/tile-pool.ts';
import { partOf, type Region, type Subresource } from '../memory/handles.ts';
import { type Paint, ZEROS } from '../plan/paint.ts';
import { Bounds } from '../plan/tiles.ts';
import { type Gatherable, gather, gatherable } from './gather.ts';
import { stretched, stretchedPaint } from './stretch.ts';
import { type HeldTile, slotIn } from './stroke-tiles.ts';
import { type Filter, runFilter } from './window.ts';

export type Fill = (fresh: readonly HeldTile[]) => void;

/** Fresh tiles within a square of this side are blurred together. */
const BLUR_CELL = 1024;

const paintSlot = (held: HeldTile): Region => slotIn(held.slab.paint as Subresource, held);

/** Draws a tile of an image that is stretched from the size `base` to the size `full`, by the nearest texels. */
function drawStretched(
  texels: SourceTexels,
  cut: Rect,
  base: Size,
  full: Size,
  tile: Rect,
  to: Region,
): void {
  const paint = stretchedPaint(texels, texels.format, cut, base, full);
  texels.recorder.schedule.draw(to, paint, tile.x, tile.y);
}

/** The mask lies on a surface of the size `base`. */
export function maskFill(mask: Read['from'], base: Size, target: SurfaceState): Fill {
  const alike = base.width === target.width && base.height === target.height;
  const from = gatherable(mask);
  return (fresh) => {
    for (const held of fresh) {
      const to = slotIn(held.slab.mask as Subresource, held);
      const under = stretched(held.rect, target, base);
      const rect = intersect(under, whole(mask));
      if (rect.width < under.width || rect.height < under.height)
        target.recorder.schedule.draw(to, ZEROS);
      if (alike) {
        gather(from, held.rect, false, to);
      } else if (!isEmpty(rect)) {
        const texels = SourceTexels.of({ from: mask, rect }, false);
        drawStretched(texels, rect, base, target, held.rect, to);
        texels.release();
      }
    }
  };
}

export function cloneFill(from: Gatherable, [x, y]: readonly number[], wrap: boolean): Fill {
  return (fresh) => {
    for (const held of fresh) gather(from, translate(held.rect, x, y), wrap, paintSlot(held));
  };
}

export function blurFill(
  { recorder, format }: SurfaceState,
  start: Gatherable,
  filter: Filter,
): Fill {
  return (fresh) => {
    const cells = new Map<number, Bounds>();
    const cellOf = ({ x, y }: Rect): number =>
      pair(Math.floor(x / BLUR_CELL), Math.floor(y / BLUR_CELL));
    for (const { rect } of fresh) {
      const bounds = cells.get(cellOf(rect)) ?? new Bounds();
      bounds.add(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
      cells.set(cellOf(rect), bounds);
    }
    const rects = [...cells.values()].map((bounds) => bounds.rect());
    const results = runFilter(
      recorder,
      filter,
      start,
      { input: format.storage, result: format.storage },
      rects,
    );
    for (const held of fresh) {
      const index = rects.findIndex((rect) => cellOf(rect) === cellOf(held.rect));
      recorder.schedule.copy(partOf(results[index], rects[index], held.rect), paintSlot(held));
    }
  };
}

/** The texels at the start of the surface's history. A tile that has no copy there has never changed. */
export function originalFill(target: SurfaceState, start: Gatherable): Fill {
  const journal = target.journal as Journal | KeepsOriginals;
  const oldest = firstCopies(
    'copiesOf' in journal ? journal.copiesOf(target).flat() : runsOf(journal, target),
  );
  return (fresh) => {
    for (const held of fresh) {
      const found = oldest.get(held.tile);
      const { schedule } = target.recorder;
      if (found && !Array.isArray(found)) schedule.draw(paintSlot(held), found);
      // The history may have given the copy up since.
      else if (found?.[0].tiles[found[1]] !== held.tile) start.copy(held.rect, paintSlot(held));
      else
        schedule.draw(
          paintSlot(held),
          journal.pool.paintOf(...found, target.format.storage, held.rect),
        );
    }
  };
}

const runsOf = ({ originals, done, surfaces }: Journal, target: SurfaceState): TileRun[] =>
  [originals, ...done].flatMap(({ before }) => before[surfaces.indexOf(target)]);

/** What some tiles once were. Those of a layer that had no page come as one paint. */
export type TileCopies = TileRun | { readonly tiles: number[]; readonly paint: Paint };

/** By tile, the first of these that has it: a run and the tile's index there, or a paint. */
export function firstCopies(copies: readonly TileCopies[]): Map<number, [TileRun, number] | Paint> {
  const firsts = new Map<number, [TileRun, number] | Paint>();
  for (const copy of copies) {
    copy.tiles.forEach((tile, i) => {
      if (!firsts.has(tile)) firsts.set(tile, 'paint' in copy ? copy.paint : [copy, i]);
    });
  }
  return firsts;
}

/** The history of a layer stack. */
export interface KeepsOriginals {
  readonly pool: Journal['pool'];
  /** For the steps that it has dropped, and then for each that it has. */
  copiesOf(surface: SurfaceState): TileCopies[][];
}

/** One texel, everywhere. */
export function texelFill(texel: SourceTexels): Fill {
  return (fresh) => {
    for (const held of fresh)
      drawStretched(texel, whole(texel), texel, held.rect, whole(held.rect), paintSlot(held));
  };
}
