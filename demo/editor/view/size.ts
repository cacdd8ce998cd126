import type { Signal } from '@preact/signals';
import type { Size } from '../common/geometry.ts';

/** Keeps `size` at an element's size in CSS pixels, and sets it again when those pixels change. */
export function followSize(element: Element, size: Signal<Size>, signal: AbortSignal): void {
  const measure = (): void => {
    const { width, height } = element.getBoundingClientRect();
    size.value = { width: Math.max(width, 1), height: Math.max(height, 1) };
  };
  const observer = new ResizeObserver(measure);
  observer.observe(element, { box: 'device-pixel-content-box' });
  signal.addEventListener('abort', () => observer.disconnect());
  measure();
}
