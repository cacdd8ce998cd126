// The tools that make strokes.

import { signal } from '@preact/signals';
import { texelOf } from '../common/colour.ts';
import type { Point } from '../common/geometry.ts';
import { notify } from '../feedback/notices.ts';
import { pickerTool } from './picker.ts';
import { brushBlend, colour, tiled, tips } from './settings.ts';
import { clonedPaint, flatPaint } from './stroke/paint.ts';
import { Stroke } from './stroke/stroke.ts';
import { mayWrite, type Tool } from './tool.ts';

export const brushTool: Tool = (work, at, alternate) => {
  if (alternate) return pickerTool(work, at, false);
  if (!mayWrite('rgba')) return undefined;
  const style = { blend: brushBlend.value, tint: texelOf(colour.value, work.depth) };
  return new Stroke(work, tips.brush, flatPaint(work, style));
};

export const eraserTool: Tool = (work) =>
  mayWrite('a') ? new Stroke(work, tips.eraser, flatPaint(work, { blend: 'erase' })) : undefined;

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
  return new Stroke(work, tips.clone, clonedPaint(work, offset, tiled.value));
};
