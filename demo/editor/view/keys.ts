// The flat view without a pointer: arrows move a cursor, and Enter presses and lifts it.

import { clamp, type Point } from '../common/geometry.ts';
import * as pen from '../tools/pen.ts';
import { selectShape, toolName } from '../tools/settings.ts';
import { placed } from '../tools/stamp.ts';
import type { Modifiers, Sample } from '../tools/tool.ts';
import { middle, pan, pose, toPixels, toTexels, viewport } from './camera.ts';
import { grabbing } from './pointing.ts';

export const ARROWS: Readonly<Record<string, Point | undefined>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** How far one key goes, and how near the view's edge the cursor comes before the view follows it. */
const STEP_PIXELS = 16;

function cursor(): Sample {
  const { x, y } = pen.pointer.value ?? toTexels(middle());
  return { view: 'flat', x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, pressure: 1, typed: true };
}

function step(direction: Point, fine: boolean): void {
  if (grabbing.value) {
    pan(-4 * STEP_PIXELS * direction.x, -4 * STEP_PIXELS * direction.y);
    return;
  }
  const texels = fine ? 1 : Math.ceil(STEP_PIXELS / pose.value.zoom);
  const from = cursor();
  const to = { ...from, x: from.x + direction.x * texels, y: from.y + direction.y * texels };
  pen.move([to]);

  const { x, y } = toPixels(to);
  const overshoot = (at: number, side: number): number =>
    clamp(at, STEP_PIXELS, side - STEP_PIXELS) - at;
  const [across, down] = [overshoot(x, viewport.value.width), overshoot(y, viewport.value.height)];
  if (across || down) pan(across, down);
}

/** Presses the pen, or lifts it. The tools that have no use for a drag do both at once. */
export function togglePen(at: Sample, held: Modifiers): void {
  if (placed.value) {
    pen.settle();
    return;
  }
  const [wasPressed, tool] = [pen.pressed.value, toolName.value];
  const island = tool === 'select' && (at.hit || selectShape.value === 'island');
  if (!wasPressed) pen.press(at, held);
  if (wasPressed || held.altKey || island || ['stamp', 'picker', 'fill'].includes(tool))
    pen.release();
}

export function listenToKeys(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  function press(event: KeyboardEvent): void {
    const direction = ARROWS[event.key];
    if (direction) step(direction, event.shiftKey);
    else if (event.key === 'Enter' && !event.repeat) togglePen(cursor(), event);
    else return;
    event.preventDefault();
  }
  canvas.addEventListener('keydown', press, { signal });
  canvas.addEventListener('blur', pen.leave, { signal });
}
