import type { Rect } from 'texpatch';
import { piecesOf, spanning } from '../common/geometry.ts';
import { marquee, rectangleOf } from './select.ts';
import { CHANNELS, tiled, tips } from './settings.ts';
import { strokeFrom } from './strokes.ts';
import { type Target, targetsOf } from './targets.ts';
import type { Sample, Tool } from './tool.ts';

/** A history returns whole texels, so the locked channels are put back afterwards. */
function restoreRect({ material, surface, channels = 'rgba' }: Target, rect: Rect): void {
  const locked = CHANNELS.filter((it) => !channels.includes(it)).join('');
  const { x, y, width, height } = rect;
  const kept = locked
    ? surface.patcher.createSurface({ width, height, format: surface.format })
    : undefined;
  kept?.apply(surface, { from: rect });
  material.history.revert(surface, rect);
  if (kept) surface.apply(kept, { x, y, channels: locked });
  kept?.destroy();
}

/** On a model a rectangle of texels has no shape, so there it is a brush. */
export const restoreTool: Tool = (work, start, held) => {
  if (start.view === 'model')
    return strokeFrom(work, start, held, tips.restore, () => ({ mode: 'original' }));
  const [shown, targets] = [work.surface, targetsOf(work, work.material.value, { flat: true })];
  if (targets.length === 0) return undefined;
  const cancel = (): void => {
    marquee.value = undefined;
  };
  return {
    move(samples) {
      marquee.value = rectangleOf(start, samples.at(-1) as Sample, shown);
    },
    end(at = start) {
      cancel();
      work.step(() => {
        for (const target of targets) {
          const { width, height } = target.surface;
          const [a, b] = [start, at].map(({ x, y }) => ({
            x: (x * width) / shown.width,
            y: (y * height) / shown.height,
          }));
          for (const rect of piecesOf(spanning(a, b), target.surface, tiled.value))
            restoreRect(target, rect);
        }
      });
    },
    cancel,
  };
};
