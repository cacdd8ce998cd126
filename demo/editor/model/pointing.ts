// Pointers and keys on the 3D view. A press on the model uses the tool; any other turns the model.

import type { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { MOUSE, TOUCH } from 'three/webgpu';
import type { Point } from '../common/geometry.ts';
import * as pen from '../tools/pen.ts';
import { placed } from '../tools/stamp.ts';
import { ARROWS, togglePen } from '../view/keys.ts';
import { grabbing } from '../view/pointing.ts';
import { pixelOf, pressureOf } from '../view/samples.ts';
import type { ModelPicker } from './picker.ts';

/** How far an arrow key turns the model, or with Shift. */
const KEY_RADIANS = Math.PI / 24;
const FINE_RADIANS = Math.PI / 180;
const PAN_PIXELS = 16;
/** The distance after a zoom key, as a part of that before. */
const ZOOM_KEYS: Readonly<Record<string, number | undefined>> = { '+': 0.8, '=': 0.8, '-': 1.25 };

export function listenToModel(
  canvas: HTMLCanvasElement,
  picker: ModelPicker,
  controls: OrbitControls,
  signal: AbortSignal,
): void {
  /** The pointer that holds the tool down, and the pixel that it was last at. */
  let holder: { id: number; pixel: Point } | undefined;

  function press(event: PointerEvent): void {
    const pixel = pixelOf(event, canvas);
    const place = event.button === 0 && !grabbing.value && picker.placeAt(pixel);
    controls.mouseButtons.LEFT = grabbing.value ? MOUSE.PAN : MOUSE.ROTATE;
    controls.touches.ONE = grabbing.value ? TOUCH.PAN : TOUCH.ROTATE;
    if (holder || !place) return;
    controls.enabled = false;
    holder = { id: event.pointerId, pixel };
    canvas.setPointerCapture(event.pointerId);
    pen.press({ ...place, pressure: pressureOf(event) }, event);
  }

  function move(event: PointerEvent): void {
    const pixel = pixelOf(event, canvas);
    if (!holder) {
      pen.hover(event.buttons ? undefined : picker.placeAt(pixel));
    } else if (event.pointerId === holder.id) {
      const pressure = pressureOf(event);
      pen.move(picker.trace(holder.pixel, pixel).map((place) => ({ ...place, pressure })));
      if (!picker.placeAt(pixel)) pen.hover(undefined);
      holder.pixel = pixel;
    }
  }

  function lift(event: PointerEvent): void {
    if (event.pointerId !== holder?.id) return;
    holder = undefined;
    controls.enabled = true;
    if (event.type === 'pointerup') pen.release();
    else pen.cancel();
  }

  /** The keyboard's cursor is the middle of the view, and the model turns under it. */
  function type(event: KeyboardEvent): void {
    const [direction, zoom] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (
      event.ctrlKey ||
      event.metaKey ||
      !(direction || zoom || (event.key === 'Enter' && !event.repeat))
    )
      return;
    event.preventDefault();
    // The same keys zoom the flat view from anywhere else.
    event.stopPropagation();
    const radians = event.shiftKey ? FINE_RADIANS : KEY_RADIANS;
    if (zoom) controls.dollyIn(zoom);
    if (direction && grabbing.value) {
      controls.pan(-PAN_PIXELS * direction.x, -PAN_PIXELS * direction.y);
    } else if (direction) {
      controls.rotateLeft(direction.x * radians);
      controls.rotateUp(direction.y * radians);
    }
    const { width, height } = canvas.getBoundingClientRect();
    const place = picker.placeAt({ x: width / 2, y: height / 2 });
    const sample = place && { ...place, pressure: 1, typed: true, detached: !place.hit };
    if (placed.value && event.key === 'Enter') pen.settle();
    else if (!sample) pen.hover(undefined);
    else if (direction || zoom) pen.move([sample]);
    else togglePen(sample, event);
  }

  // Captured, so that a press on the model can disable the orbit controls before they see it.
  canvas.addEventListener('pointerdown', press, { signal, capture: true });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('pointerup', lift, { signal });
  canvas.addEventListener('pointercancel', lift, { signal });
  canvas.addEventListener('pointerleave', () => holder || pen.hover(undefined), { signal });
  canvas.addEventListener('keydown', type, { signal });
  canvas.addEventListener('blur', pen.leave, { signal });
}
