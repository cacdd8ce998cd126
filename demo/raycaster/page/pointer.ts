import { say } from '../../common/dom.ts';
import type { Motion } from '../world/player.ts';

const DEGREES_PER_PIXEL = 0.12;
const TILT_PER_PIXEL = 0.002;

/** A press that travels this many pixels is a drag, not a click. */
const DRAG = 5;

/** A drag looks round. A click sprays and captures the mouse, which then looks round by itself. */
export function followPointer(
  view: HTMLElement,
  move: (motion: Motion) => void,
  spray: () => void,
): void {
  const captured = (): boolean => document.pointerLockElement === view;
  const look = (right: number, down: number): void =>
    move({ turn: right * DEGREES_PER_PIXEL, tilt: -down * TILT_PER_PIXEL });
  let press: { x: number; y: number; dragging: boolean } | undefined;

  view.addEventListener('pointerdown', ({ button, pointerId, x, y }) => {
    if (button !== 0) return;
    if (captured()) return spray();
    press = { x, y, dragging: false };
    view.setPointerCapture(pointerId);
  });
  view.addEventListener('pointermove', ({ movementX, movementY, x, y }) => {
    if (captured()) return look(movementX, movementY);
    if (!press || (!press.dragging && Math.hypot(x - press.x, y - press.y) < DRAG)) return;
    look(x - press.x, y - press.y);
    press = { x, y, dragging: true };
  });
  view.addEventListener('pointerup', ({ pointerType }) => {
    if (press?.dragging !== false) return;
    spray();
    if (pointerType !== 'mouse') return;
    // Browsers refuse for a moment after Esc, and in some frames.
    view.requestPointerLock().catch(() => say('The browser kept the mouse. Drag to look round.'));
  });
  view.addEventListener('lostpointercapture', () => {
    press = undefined;
  });
}
