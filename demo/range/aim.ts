// Aims with the pointer or the arrow keys. Points run from 0 to 1 across the canvas and down it.

import { clamp } from '../art/noise.ts';

const STEP_PIXELS = 12;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** `sight` marks the keyboard's aim, and hides while the pointer is in use. */
export function followAim(
  canvas: HTMLElement,
  sight: HTMLElement,
  fire: (x: number, y: number) => void,
): void {
  let [x, y] = [0.5, 0.42];
  canvas.addEventListener('click', ({ offsetX, offsetY }) => {
    sight.hidden = true;
    [x, y] = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    fire(x, y);
  });
  canvas.addEventListener('keydown', (event) => {
    const fires = event.key === ' ' || event.key === 'Enter';
    if (event.altKey || event.metaKey || !(fires || event.key in ARROWS)) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    x = clamp(x + (right * STEP_PIXELS) / canvas.clientWidth);
    y = clamp(y + (down * STEP_PIXELS) / canvas.clientHeight);
    Object.assign(sight.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    sight.hidden = false;
    if (fires) fire(x, y);
  });
}
