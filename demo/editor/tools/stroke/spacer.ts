import type { Point } from '../../common/geometry.ts';
import type { Sample } from '../tool.ts';

export interface Dab extends Point {
  /** Texels across. */
  readonly size: number;
  readonly flow: number;
}

export interface Dynamics {
  readonly size: number;
  readonly spacing: number;
  readonly flow: number;
  readonly pressureSize: boolean;
  readonly pressureFlow: boolean;
}

/** Under half a texel, so that a path which ends at a texel's centre reaches that texel. */
const MIN_STEP = 0.4;

/** Spaces dabs evenly along the pointer's path, however the path is cut into samples. */
export class DabSpacer {
  readonly #dynamics: Dynamics;
  #last: Sample | undefined;
  /** From the last sample to the next dab. */
  #ahead = 0;

  constructor(dynamics: Dynamics) {
    this.#dynamics = dynamics;
  }

  extend(to: Sample): Dab[] {
    const from = to.detached ? undefined : this.#last;
    this.#last = to;
    if (!from) this.#ahead = 0;
    const start = from ?? to;
    const length = Math.hypot(to.x - start.x, to.y - start.y);
    const dabs: Dab[] = [];
    while (this.#ahead <= length) {
      const part = length && this.#ahead / length;
      const along = (key: 'x' | 'y' | 'pressure'): number =>
        start[key] + (to[key] - start[key]) * part;
      const dab = this.#dab(along('x'), along('y'), along('pressure'));
      dabs.push(dab);
      this.#ahead += Math.max(dab.size * this.#dynamics.spacing, MIN_STEP);
    }
    this.#ahead -= length;
    return dabs;
  }

  #dab(x: number, y: number, pressure: number): Dab {
    const { size, flow, pressureSize, pressureFlow } = this.#dynamics;
    return {
      x,
      y,
      size: pressureSize ? Math.max(size * pressure, 1) : size,
      flow: pressureFlow ? flow * pressure : flow,
    };
  }
}
