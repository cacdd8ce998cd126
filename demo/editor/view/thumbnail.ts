// A small picture of a layer's surface, which costs only what is painted.

import { effect, signal } from '@preact/signals';
import type { LayerSurface } from 'texpatch/layers';
import { CellSet, rectOf } from '../common/cells.ts';
import type { Depth } from '../common/colour.ts';
import { whole } from '../common/geometry.ts';
import { convert, type HostImage } from '../common/host-image.ts';
import { afterFailedRead } from '../feedback/faults.ts';
import { pressed } from '../tools/pen.ts';

/** The browser scales this down further, which smooths it. */
const SIDE = 96;
const CELL_SIDE = 512;
const CELLS_AT_ONCE = 64;

/** Calls `show` with the picture, now and after each step that changes it. Returns what stops that. */
export function followThumbnail(
  surface: LayerSurface,
  depth: Depth,
  show: (picture: HostImage) => void,
): () => void {
  const { patcher, format, blank } = surface;
  const scale = SIDE / Math.max(surface.width, surface.height);
  const [width, height] = [surface.width, surface.height].map((it) =>
    Math.max(Math.round(it * scale), 1),
  );
  const small = patcher.createSurface({ width, height, format, label: 'thumbnail' });
  const stale = new CellSet(surface, CELL_SIDE).cover([surface.bounds]);
  const [due, busy] = [signal(true), signal(false)];
  if (blank) small.fill([blank], whole(small));

  async function refresh(): Promise<void> {
    for (const from of stale.take(CELLS_AT_ONCE).map(rectOf))
      small.apply(surface, {
        from,
        x: from.x * scale,
        y: from.y * scale,
        scale,
        filter: 'nearest',
      });
    due.value = stale.size > 0;
    const texels = await small.read();
    const grey = (_: unknown, i: number): number => (i % 4 === 3 ? 255 : texels[i >> 2]);
    const data =
      format === 'r8unorm' ? Uint8Array.from({ length: 4 * texels.length }, grey) : texels;
    show(convert({ width, height, depth, data }, '8-bit'));
  }

  const stopWatching = surface.watch((rects) => {
    stale.cover(rects);
    due.value = true;
  });
  const stop = effect(() => {
    if (!due.value || busy.value || pressed.value) return;
    busy.value = true;
    due.value = false;
    refresh()
      .catch(afterFailedRead)
      .finally(() => {
        busy.value = false;
      });
  });
  return () => {
    stop();
    stopWatching();
    small.destroy();
  };
}
