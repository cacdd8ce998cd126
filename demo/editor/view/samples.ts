import type { Point } from '../common/geometry.ts';

/** Where an event is within an element, in CSS pixels. */
export function pixelOf(event: MouseEvent, element: Element): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** A mouse reports 0.5 while a button is down, and a finger whatever its screen makes of it. */
export const pressureOf = (event: PointerEvent): number =>
  event.pointerType === 'pen' ? event.pressure : 1;

/** A move is sent once a frame, and holds all that the device reported since the last. */
export function movesOf(event: PointerEvent): PointerEvent[] {
  const coalesced = event.getCoalescedEvents();
  return coalesced.length > 0 ? coalesced : [event];
}
