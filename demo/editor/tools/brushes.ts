// The tools that make strokes.

import { signal } from '@preact/signals';
import { type PaintOptions, Stroke } from 'texpatch/paint';
import { texelOf } from '../common/colour.ts';
import { type Point, texelsTo } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { pickerTool } from './picker.ts';
import { brushBlend, colour, type Tip, tiled, tips, unlocked } from './settings.ts';
import { type Gesture, mayWrite, type Sample, type Tool } from './tool.ts';

/** A stroke as one undo step. */
function strokeFrom(start: Sample, { editTarget }: Work, tip: Tip, paint: PaintOptions): Gesture {
  // The hardest, smallest tip is a pencil: one whole dab on the centre of each texel of its path.
  const pencil = tip.size.value === 1 && tip.hardness.value === 1;
  const stroke = new Stroke(editTarget.paintable, {
    ...paint,
    size: tip.size.value,
    hardness: tip.hardness.value,
    spacing: tip.spacing.value,
    flow: tip.flow.value,
    opacity: tip.opacity.value,
    pressureSize: tip.pressureSize.value && !pencil,
    pressureFlow: tip.pressureFlow.value,
    curve: !start.typed,
    channels: unlocked.value,
    wrap: tiled.value,
  });
  let last: Sample | undefined;
  return {
    move(samples) {
      for (const sample of samples) {
        const from = sample.detached ? undefined : last;
        for (const point of pencil ? texelsTo(sample, from) : [sample]) {
          if (pencil || !from) stroke.lift();
          stroke.to({ ...sample, ...point });
        }
        last = sample;
      }
    },
    end() {
      stroke.end();
      editTarget.commit();
    },
    cancel() {
      try {
        stroke.cancel();
      } finally {
        editTarget.discard();
      }
    },
  };
}

export const brushTool: Tool = (work, at, alternate) => {
  if (alternate) return pickerTool(work, at, false);
  if (!mayWrite('rgba')) return undefined;
  const color = texelOf(colour.value, work.depth);
  return strokeFrom(at, work, tips.brush, { color, blend: brushBlend.value });
};

/** A model that ignores alpha would not show a hole, so there it paints the original back. */
export const eraserTool: Tool = (work, at) => {
  if (!mayWrite(work.ignoresAlpha ? 'rgba' : 'a')) return undefined;
  return strokeFrom(at, work, tips.eraser, { mode: work.ignoresAlpha ? 'original' : 'erase' });
};

/** Where the clone tool copies from: a point, and from the first stroke on, its offset from the tip. */
export const cloneSource = signal<{ at: Point; offset?: Point } | undefined>(undefined);

export const cloneTool: Tool = (work, at, alternate) => {
  const source = cloneSource.value;
  if (alternate || !source) {
    cloneSource.value = { at };
    notify({ tone: 'hint', title: 'Source set', detail: 'Now paint where it should go.' });
    return undefined;
  }
  if (!mayWrite('rgba')) return undefined;
  const apart = (axis: keyof Point): number => Math.floor(source.at[axis]) - Math.floor(at[axis]);
  const { offset = { x: apart('x'), y: apart('y') } } = source;
  cloneSource.value = { ...source, offset };
  return strokeFrom(at, work, tips.clone, { mode: 'clone', offset });
};
