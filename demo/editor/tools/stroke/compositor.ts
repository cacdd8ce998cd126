// The two ways in which a stroke's layer gets onto the texture while it is being drawn.

import type { ApplyOptions, Editable, Saved } from 'texpatch';
import { type Cell, CellSet, rectOf } from '../../common/cells.ts';
import { clamp, union } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';
import { inPlace } from './paint.ts';

export interface Compositor {
  /** Makes these cells of the texture read as they did before the stroke. */
  restore(cells: readonly Cell[]): void;
  /** Blends the stroke's layer onto them. */
  composite(cells: readonly Cell[]): void;
  /** Leaves the whole stroke in the open undo step. */
  finish?(): void;
  destroy(): void;
}

/**
 * Writes as it goes: each move restores the cells under its dabs and blends the layer onto them
 * again.
 */
export function liveCompositor(
  { surface }: Work,
  layer: Editable,
  style: ApplyOptions,
): Compositor {
  const before = new Map<number, Saved>();
  return {
    restore(cells) {
      for (const cell of cells) {
        const saved = before.get(cell.index);
        if (saved) surface.restore(saved);
        else before.set(cell.index, surface.save(rectOf(cell)));
      }
    },
    composite(cells) {
      for (const cell of cells) surface.apply(layer, { ...style, ...inPlace(cell) });
    },
    destroy() {
      for (const saved of before.values()) saved.destroy();
    },
  };
}

/** Texels a side of the part of a stroke that is previewed, and of the parts that peers are sent. */
const PREVIEW_SIDE = 4096;
const CHUNK_SIDE = 256;

/** Previews the stroke, and writes it once, at the end, so that peers get each texel once. */
export function deferredCompositor(work: Work, layer: Editable, style: ApplyOptions): Compositor {
  const chunks = new CellSet(layer, CHUNK_SIDE);
  return {
    restore() {},
    composite(cells) {
      const reached = union([...chunks.cover(cells)]);
      const [width, height] = [reached.width, reached.height].map((side) =>
        Math.min(side, PREVIEW_SIDE),
      );
      const x = clamp(cells[0].x - PREVIEW_SIDE / 2, reached.x, reached.x + reached.width - width);
      const y = clamp(
        cells[0].y - PREVIEW_SIDE / 2,
        reached.y,
        reached.y + reached.height - height,
      );
      work.preview(layer, { ...style, ...inPlace({ x, y, width, height }) });
    },
    finish() {
      for (const chunk of chunks) work.editTarget.apply(layer, { ...style, ...inPlace(chunk) });
    },
    destroy: () => work.clearPreview(),
  };
}
