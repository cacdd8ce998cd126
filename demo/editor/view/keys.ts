// The flat view without a pointer: arrows move a cursor, and Enter presses and lifts it.

import { clamp, type Point } from '../common/geometry.ts';
import * as pen from '../tools/pen.ts';
import { toolName } from '../tools/settings.ts';
import type { Sample } from '../tools/tool.ts';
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
  return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, pressure: 1, typed: true };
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
export function togglePen(at: Sample, alternate: boolean): void {
  const wasPressed = pen.pressed.value;
  if (!wasPressed) pen.press(at, alternate);
  if (wasPressed || alternate || ['stamp', 'picker'].includes(toolName.value)) pen.release();
}

export function listenToKeys(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  function press(event: KeyboardEvent): void {
    const direction = ARROWS[event.key];
    if (direction) step(direction, event.shiftKey);
    else if (event.key === 'Enter' && !event.repeat) togglePen(cursor(), event.altKey);
    else return;
    event.preventDefault();
  }
  canvas.addEventListener('keydown', press, { signal });
  canvas.addEventListener('blur', pen.leave, { signal });
}
