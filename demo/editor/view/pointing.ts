// The mouse, pens and fingers on the flat view.

import { computed, signal } from '@preact/signals';
import type { Point } from '../common/geometry.ts';
import * as pen from '../tools/pen.ts';
import { toolName } from '../tools/settings.ts';
import type { Sample } from '../tools/tool.ts';
import { glideBy, pan, pose, toTexels, zoomTo } from './camera.ts';
import { movesOf, pixelOf, pressureOf } from './samples.ts';

/** The wheel's travel that doubles the zoom, in pixels. A trackpad's pinch reports far less. */
const DOUBLING = { wheel: 240, pinch: 70 };
const LINE_PIXELS = 32;

export const spaceHeld = signal(false);
/** Whether a drag moves the view, in place of using a tool. */
export const grabbing = computed(() => spaceHeld.value || toolName.value === 'pan');

function spread(points: readonly Point[]): { centre: Point; distance: number } {
  const [a, b = a] = points;
  const centre = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  return { centre, distance: Math.hypot(a.x - b.x, a.y - b.y) };
}

export function listenToPointers(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  /** By id, the pointers that are down. */
  const down = new Map<number, Point>();
  let navigating = false;
  /** A wheel event's own position is rounded, which a deep zoom would magnify. */
  let latest: Point | undefined;

  const sampleOf = (event: PointerEvent): Sample => ({
    ...toTexels(pixelOf(event, canvas)),
    view: 'flat',
    pressure: pressureOf(event),
  });

  function press(event: PointerEvent): void {
    // A hand that rests on the screen beside a pen is no gesture.
    if (event.pointerType === 'touch' && event.isPrimary && down.size > 0) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pixelOf(event, canvas));
    navigating = down.size > 1 || event.button !== 0 || grabbing.value;
    if (navigating) {
      if (pen.pressed.value) pen.cancel();
      pen.hover(undefined);
    } else {
      pen.press(sampleOf(event), event);
    }
  }

  function move(event: PointerEvent): void {
    if (down.size > 0 && !down.has(event.pointerId)) return;
    latest = pixelOf(event, canvas);
    if (!navigating) {
      pen.move(movesOf(event).map(sampleOf));
      return;
    }
    const before = spread([...down.values()]);
    down.set(event.pointerId, latest);
    const { centre, distance } = spread([...down.values()]);
    pan(centre.x - before.centre.x, centre.y - before.centre.y);
    if (distance && before.distance) zoomTo((pose.value.zoom * distance) / before.distance, centre);
  }

  function lift(event: PointerEvent): void {
    if (!down.delete(event.pointerId)) return;
    if (event.type === 'pointerup') pen.release();
    else pen.cancel();
    navigating &&= down.size > 0;
  }

  function turn(event: WheelEvent): void {
    event.preventDefault();
    const travel = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    const pinching = event.ctrlKey && Math.abs(travel) < DOUBLING.pinch;
    glideBy(2 ** (-travel / DOUBLING[pinching ? 'pinch' : 'wheel']), latest);
  }

  canvas.addEventListener('pointerdown', press, { signal });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('pointerup', lift, { signal });
  canvas.addEventListener('pointercancel', lift, { signal });
  canvas.addEventListener('pointerleave', () => pen.pressed.value || pen.hover(undefined), {
    signal,
  });
  canvas.addEventListener('wheel', turn, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
}
