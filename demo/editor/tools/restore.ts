import { signal } from '@preact/signals';
import type { Rect } from 'texpatch';
import { piecesOf, spanning } from '../common/geometry.ts';
import { tiled } from './settings.ts';
import type { Sample, Tool } from './tool.ts';

/** The rectangle that is being dragged. */
export const marquee = signal<Rect | undefined>(undefined);

export const restoreTool: Tool = (work, start) => {
  const cancel = (): void => {
    marquee.value = undefined;
  };
  marquee.value = spanning(start, start);
  return {
    move(samples) {
      marquee.value = spanning(start, samples.at(-1) as Sample);
    },
    end(at) {
      cancel();
      work.step((editTarget) => {
        for (const rect of piecesOf(spanning(start, at), work.surface, tiled.value)) {
          editTarget.revert(rect);
        }
      });
    },
    cancel,
  };
};
