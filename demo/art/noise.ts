// Seeded hashes and noise, and the scalar functions that shape them.

export const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);

export const fract = (value: number): number => value - Math.floor(value);

/** `Math.hypot` guards against overflow, at many times the cost. */
export const length = (x: number, y: number): number => Math.sqrt(x * x + y * y);

/** Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
export function ramp(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/** A number from 0 up to 1 that depends only on two integers. */
export function hash(a: number, b: number): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x3c6e, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return ((bits ^ (bits >>> 16)) >>> 8) / 0x1000000;
}

const SIDE = 256;

/** Octaves of gradient noise, summed once so that a sample costs four loads. */
function bakeClouds(): Float32Array {
  const table = new Float32Array(SIDE * SIDE);
  for (let cells = 4, weight = 1.5; cells <= SIDE / 2; cells *= 2, weight *= 0.62) {
    const span = SIDE / cells;
    for (let corner = 0; corner < cells * cells; corner++) {
      const angle = hash(corner, cells) * 2 * Math.PI;
      const [slopeX, slopeY] = [Math.cos(angle) / span, Math.sin(angle) / span];
      const [cornerX, cornerY] = [(corner % cells) * span, Math.floor(corner / cells) * span];
      for (let y = 1 - span; y < span; y++) {
        const row = ((cornerY + y) & (SIDE - 1)) * SIDE;
        const fade = weight * ramp(span, 0, Math.abs(y));
        for (let x = 1 - span; x < span; x++) {
          table[row + ((cornerX + x) & (SIDE - 1))] +=
            fade * ramp(span, 0, Math.abs(x)) * (x * slopeX + y * slopeY);
        }
      }
    }
  }
  return table;
}

const CLOUDS = bakeClouds();

/** Fractal noise, mostly within ±1. It repeats every unit, so whole multiples of u and v tile. */
export function clouds(u: number, v: number): number {
  const x = u * SIDE;
  const y = v * SIDE;
  const left = Math.floor(x);
  const top = Math.floor(y);
  const x0 = left & (SIDE - 1);
  const x1 = (left + 1) & (SIDE - 1);
  const y0 = (top & (SIDE - 1)) * SIDE;
  const y1 = ((top + 1) & (SIDE - 1)) * SIDE;
  const above = CLOUDS[y0 + x0] + (CLOUDS[y0 + x1] - CLOUDS[y0 + x0]) * (x - left);
  const below = CLOUDS[y1 + x0] + (CLOUDS[y1 + x1] - CLOUDS[y1 + x0]) * (x - left);
  return above + (below - above) * (y - top);
}
