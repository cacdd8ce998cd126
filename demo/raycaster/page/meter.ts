import { byId } from '../../common/dom.ts';

/** Milliseconds on the page's clock. */
export interface FrameTimes {
  readonly cast: number;
  readonly paint: number;
  readonly wait: number;
  readonly total: number;
}

const CHARTED = 90;
const SMOOTHED = 15;

const median = (values: number[]): number => values.sort((a, b) => a - b)[(values.length - 1) >> 1];

/** Shows the medians of the last few frames, and a bar for each of many. */
export class Meter {
  readonly #chart = byId<SVGSVGElement>('chart');
  #frames: FrameTimes[] = [];

  clear(): void {
    this.#frames = [];
  }

  add(times: FrameTimes, strips: number): void {
    const frames = [...this.#frames, times].slice(-CHARTED);
    this.#frames = frames;
    for (const part of ['total', 'cast', 'paint', 'wait'] as const) {
      const time = median(frames.slice(-SMOOTHED).map((frame) => frame[part]));
      byId(`time-${part}`).textContent = `${time.toFixed(1)} ms`;
    }
    byId('strip-count').textContent = strips.toLocaleString('en');

    const ceiling = 2.5 * median(frames.map(({ total }) => total));
    const bars = frames.map(({ total }, i) => `M${i} 0v${-total}h.7V0z`).join('');
    this.#chart.setAttribute(
      'viewBox',
      `${frames.length - CHARTED} ${-ceiling} ${CHARTED} ${ceiling}`,
    );
    this.#chart.innerHTML = `<path d="${bars}"/>`;
  }
}
