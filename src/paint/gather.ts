// Copies rectangles of sources and surfaces, whatever their pages, to where a kernel can read them.

import { modulo } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import type { Read } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { partOf, type Region, type Subresource } from '../memory/handles.ts';
import { ZEROS } from '../plan/paint.ts';

/** Something with texels. */
export interface Gatherable extends Size {
  /** The page of the atlas that holds them, if one does. No copy can go to the same. */
  readonly atlasPage?: Subresource;
  /** Schedules a copy of a rectangle that lies within it. */
  copy(rect: Rect, to: Region): void;
}

export function gatherable(from: Read['from']): Gatherable {
  const {
    width,
    height,
    recorder: { schedule },
  } = from;
  if (from instanceof SourceTexels)
    return {
      width,
      height,
      atlasPage: from.region.subresource,
      copy: (rect, to) => schedule.copy(from.part(rect), to),
    };
  const [table] = from.levels;
  const copy = (rect: Rect, to: Region): void => {
    from.touch();
    if (table.hasGaps(rect)) schedule.draw(to, ZEROS);
    for (const part of table.partsOf(rect)) schedule.copy(part.region, partOf(to, rect, part.rect));
  };
  return { width, height, copy };
}

/** The parts of a rectangle that have texels, each with the rectangle of the image that it shows. */
export function piecesOf(rect: Rect, image: Size, wrap: boolean): { piece: Rect; shows: Rect }[] {
  const { width, height } = image;
  const inside = intersect(rect, whole(image));
  if (!wrap) return isEmpty(inside) ? [] : [{ piece: inside, shows: inside }];
  const pieces = [];
  for (let y = rect.y - modulo(rect.y, height); y < rect.y + rect.height; y += height) {
    for (let x = rect.x - modulo(rect.x, width); x < rect.x + rect.width; x += width) {
      const piece = intersect(rect, { x, y, width, height });
      pieces.push({
        piece,
        shows: { x: piece.x - x, y: piece.y - y, width: piece.width, height: piece.height },
      });
    }
  }
  return pieces;
}

/** Copies a rectangle that may overhang. Without `wrap`, the part that does is left as it is. */
export function gather(from: Gatherable, rect: Rect, wrap: boolean, to: Region): void {
  for (const { piece, shows } of piecesOf(rect, from, wrap))
    from.copy(shows, partOf(to, rect, piece));
}
