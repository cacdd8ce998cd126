// The two ways in which a stroke's layer gets onto the texture while it is being drawn.

import type { ApplyOptions, Editable, Saved } from 'texpatch';
import { type Cell, CellSet, rectOf } from '../../common/cells.ts';
import { clamp, union } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';
import { inPlace } from './paint.ts';

export interface Laying {
  /** Makes these cells of the texture read as they did before the stroke. */
  lift(cells: readonly Cell[]): void;
  /** Shows the layer on them. */
  lay(cells: readonly Cell[]): void;
  /** Leaves the whole stroke in the ledger's open step. */
  finish?(): void;
  destroy(): void;
}

/** Writes as it goes: each move restores the cells under its dabs and lays the layer on them again. */
export function layDirectly({ surface }: Work, layer: Editable, style: ApplyOptions): Laying {
  const before = new Map<number, Saved>();
  return {
    lift(cells) {
      for (const cell of cells) {
        const saved = before.get(cell.index);
        if (saved) surface.restore(saved);
        else before.set(cell.index, surface.save(rectOf(cell)));
      }
    },
    lay(cells) {
      for (const cell of cells) surface.apply(layer, { ...style, ...inPlace(cell) });
    },
    destroy() {
      for (const saved of before.values()) saved.destroy();
    },
  };
}

/** Texels a side of the part of a stroke that is previewed, and of the parts that peers are sent. */
const PREVIEW_SIDE = 4096;
const PARCEL_SIDE = 256;

/** Previews the stroke, and writes it once, at the end, so that peers get each texel once. */
export function layAtEnd(work: Work, layer: Editable, style: ApplyOptions): Laying {
  const parcels = new CellSet(layer, PARCEL_SIDE);
  return {
    lift() {},
    lay(cells) {
      const reached = union([...parcels.cover(cells)]);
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
      for (const parcel of parcels) work.ledger.apply(layer, { ...style, ...inPlace(parcel) });
    },
    destroy: () => work.clearPreview(),
  };
}
