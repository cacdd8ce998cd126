// Pointers and keys on the 3D view. A press on the model uses the tool; any other turns the model.

import type { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Point } from '../common/geometry.ts';
import * as pen from '../tools/pen.ts';
import { ARROWS, togglePen } from '../view/keys.ts';
import { grabbing } from '../view/pointing.ts';
import { pixelOf, pressureOf } from '../view/samples.ts';
import type { TexelPicker } from './picker.ts';

/** How far an arrow key turns the model. */
const KEY_RADIANS = Math.PI / 24;

export function listenToModel(
  canvas: HTMLCanvasElement,
  picker: TexelPicker,
  controls: OrbitControls,
  signal: AbortSignal,
): void {
  /** The pointer that holds the tool down, and the pixel that it was last at. */
  let holder: { id: number; pixel: Point } | undefined;
  const view = (): DOMRect => canvas.getBoundingClientRect();

  function press(event: PointerEvent): void {
    const pixel = pixelOf(event, canvas);
    const texel = event.button === 0 && !grabbing.value && picker.texelAt(pixel, view());
    if (holder || !texel) return;
    controls.enabled = false;
    holder = { id: event.pointerId, pixel };
    canvas.setPointerCapture(event.pointerId);
    pen.press({ ...texel, pressure: pressureOf(event) }, event.altKey);
  }

  function move(event: PointerEvent): void {
    const pixel = pixelOf(event, canvas);
    if (!holder) {
      pen.hover(event.buttons ? undefined : picker.texelAt(pixel, view()));
    } else if (event.pointerId === holder.id) {
      const pressure = pressureOf(event);
      pen.move(picker.trace(holder.pixel, pixel, view()).map((texel) => ({ ...texel, pressure })));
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
    const direction = ARROWS[event.key];
    if (!direction && (event.key !== 'Enter' || event.repeat)) return;
    event.preventDefault();
    if (direction) {
      controls.rotateLeft(direction.x * KEY_RADIANS);
      controls.rotateUp(direction.y * KEY_RADIANS);
    }
    const { width, height } = view();
    const texel = picker.texelAt({ x: width / 2, y: height / 2 }, view());
    const sample = texel && { ...texel, pressure: 1, detached: true };
    if (!sample) return;
    if (direction) pen.move([sample]);
    else togglePen(sample, event.altKey);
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
