// The bumps that the brush and the fill lay on a normal map.

import type { Editable, Patcher, Source } from 'texpatch';
import { clouds } from '../../art/noise.ts';
import { normalsOf } from '../common/normals.ts';

const TILE_SIDE = 128;
/** The height of the bumps in texels, at full relief. */
const HEIGHT = 24;

const grains = new WeakMap<Patcher, { key: string; source: Source }>();

/** A normal map of a surface's size. Only the one last used is kept. */
export function grainOf({ patcher, width, height }: Editable, relief: number): Source {
  const [key, known] = [`${width} ${height} ${relief}`, grains.get(patcher)];
  if (known?.key === key) return known.source;
  const heights = Float32Array.from(
    { length: TILE_SIDE ** 2 },
    (_, i) =>
      HEIGHT * relief * clouds((i % TILE_SIDE) / TILE_SIDE, Math.floor(i / TILE_SIDE) / TILE_SIDE),
  );
  const tile = normalsOf(heights, TILE_SIDE, true);
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += TILE_SIDE) {
      const first = (y % TILE_SIDE) * TILE_SIDE * 4;
      data.set(
        tile.subarray(first, first + Math.min(TILE_SIDE, width - x) * 4),
        (y * width + x) * 4,
      );
    }
  }
  const source = patcher.createSource({ width, height, data, label: 'grain' });
  known?.source.destroy();
  grains.set(patcher, { key, source });
  return source;
}
