// The tool that makes selections.

import { signal } from '@preact/signals';
import { type Point, type Size, spanning } from '../common/geometry.ts';
import type { Material } from '../document/material.ts';
import type { Work } from '../document/work.ts';
import { hint } from '../feedback/notices.ts';
import { layoutOf } from '../model/layout.ts';
import { type Region, Selection, select, selection } from './selection.ts';
import { selectShape } from './settings.ts';
import type { Place, Tool } from './tool.ts';

/** The outline that is being dragged, by this tool or by Restore. */
export const marquee = signal<Region | undefined>(undefined);

function polygonOf(
  kind: Region['kind'],
  texels: readonly Point[],
  { width, height }: Size,
): Region {
  const points = texels.map(({ x, y }) => [x / width, y / height]);
  const [us, vs] = [0, 1].map((axis) => points.map((it) => it[axis]));
  const [x, y] = [Math.min(...us), Math.min(...vs)];
  const bounds = { x, y, width: Math.max(...us) - x, height: Math.max(...vs) - y };
  return { kind, path: `M${points.join('L')}Z`, bounds };
}

/** The texels under two points, and all that lie between them. */
export function rectangleOf(a: Point, b: Point, size: Size): Region {
  const { x, y, width, height } = spanning(a, b);
  const corners = [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
  return polygonOf('rectangle', corners, size);
}

function add(material: Material, region: Region | undefined, keep: boolean): void {
  const kept = keep && selection.value?.material === material ? selection.value.regions : [];
  const regions = region ? [...kept, region] : kept;
  select(regions.length > 0 ? new Selection(material, regions) : undefined);
}

async function selectIsland(work: Work, at: Place, keep: boolean): Promise<void> {
  const [material, map, { width, height }] = [work.material.value, work.map.value, work.surface];
  if (!material.shell)
    return hint('Only a model has islands', 'Select a rectangle or a lasso here.');
  const layout = await layoutOf(material.shell, map);
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  // The test is only as fine as a pixel, so it is made in texels.
  const isUnder = ({ path, bounds }: Region): boolean => {
    const [u, v] = [at.x / width - bounds.x, at.y / height - bounds.y];
    if (u < 0 || v < 0 || u > bounds.width || v > bounds.height) return false;
    const outline = new Path2D();
    outline.addPath(new Path2D(path), { a: width, d: height });
    return Boolean(context?.isPointInPath(outline, at.x, at.y));
  };
  if (layout && !work.isDestroyed) add(material, layout.islands.find(isUnder), keep);
}

/** A click that drags nowhere deselects. With Shift, it adds to the selection. */
export const selectTool: Tool = (work, start, { shiftKey }) => {
  const shape = selectShape.value;
  if (shape === 'island' || start.hit)
    return { end: (at) => at && selectIsland(work, at, shiftKey) };
  const points: Point[] = [];
  const cancel = (): void => {
    marquee.value = undefined;
  };
  return {
    move(samples) {
      points.push(...samples);
      const last = points[points.length - 1];
      if (points.length < 2) return;
      marquee.value =
        shape === 'lasso'
          ? polygonOf(shape, points, work.surface)
          : rectangleOf(start, last, work.surface);
    },
    end() {
      add(work.material.value, marquee.value, shiftKey);
      cancel();
    },
    cancel,
  };
};
