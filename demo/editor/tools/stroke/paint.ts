// What a stroke is made of. Dabs build up in sparse layers beside the texture, never on it.

import type { ApplyOptions, Editable, Rect } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import { rectOf } from '../../common/cells.ts';
import { CODINGS } from '../../common/colour.ts';
import { type Point, piecesOf } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';

export interface Paint {
  /** Takes the dabs, with this blend. */
  readonly coverage: Editable;
  readonly dabBlend: 'over' | 'erase';
  /** Goes on the texture, in this style. */
  readonly layer: Editable;
  readonly style: ApplyOptions;
  /** What `initCell` reads of the texture, which must be as it was before the stroke. */
  reads?(cell: Rect): Rect[];
  /** Comes before a cell's first dab. */
  initCell?(cell: Rect): void;
  /** Brings cells of `layer` up to date with their dabs. */
  updateLayer?(cells: readonly Rect[]): void;
  destroy(): void;
}

function layerFor({ patcher, surface }: Work, label: string): PagedSurface {
  const { width, height, format } = surface;
  return new PagedSurface(patcher, { width, height, format, label, pageSize: 256 });
}

/** Options that take a rectangle of one surface to the same place on another. */
export const inPlace = (rect: Rect): ApplyOptions => ({ from: rectOf(rect), x: rect.x, y: rect.y });

/** One colour, or none for the eraser. The dabs are the layer. */
export function flatPaint(work: Work, style: ApplyOptions): Paint {
  const layer = layerFor(work, 'stroke');
  return { coverage: layer, dabBlend: 'over', layer, style, destroy: () => layer.destroy() };
}

/**
 * The texture's own texels, from `offset` away. Dabs erase from an opaque mask, and what is left of
 * the mask is erased from a copy of those texels. That multiplies their alpha by the dabs' coverage.
 */
export function clonedPaint(work: Work, offset: Point, wrap: boolean): Paint {
  const { surface, depth } = work;
  const layers = ['clone mask', 'cloned texels', 'stroke'].map((label) => layerFor(work, label));
  const [mask, texels, layer] = layers;
  const reads = (cell: Rect): Rect[] =>
    piecesOf({ ...cell, x: cell.x + offset.x, y: cell.y + offset.y }, surface, wrap);
  return {
    coverage: mask,
    dabBlend: 'erase',
    layer,
    style: { blend: 'over' },
    reads,
    initCell(cell) {
      mask.fill([0, 0, 0, CODINGS[depth].full], cell);
      for (const from of reads(cell)) {
        texels.apply(surface, { from, x: from.x - offset.x, y: from.y - offset.y, wrap });
      }
    },
    updateLayer(cells) {
      for (const cell of cells) layer.apply(texels, inPlace(cell));
      for (const cell of cells) layer.apply(mask, { ...inPlace(cell), blend: 'erase' });
    },
    destroy() {
      for (const each of layers) each.destroy();
    },
  };
}
