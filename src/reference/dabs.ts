// The twin of src/paint/path.ts: the dabs along a whole path, in one go.

import type { PathOptions, StrokePoint } from '../paint/options.ts';

export interface Dab {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly flow: number;
  readonly rotation: number;
  /** The centre of the dab before. */
  readonly lastX: number;
  readonly lastY: number;
}

type Point = Record<'x' | 'y' | 'pressure', number>;

const distance = (a: Point, b: Point): number => Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);

function chance(seed: number, index: number): number {
  let bits = Math.imul(seed, 0x85ebca6b) + Math.imul(index + 1, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** Where a brush goes that trails the pointer on a string, and catches up at the end. */
function stabilised([first, ...rest]: readonly Point[], string: number): Point[] {
  const points = [first];
  for (const [i, pointer] of [...rest, ...rest.slice(-1)].entries()) {
    const last = points[points.length - 1];
    const slack = (i < rest.length ? string : 0) / distance(last, pointer);
    const trail = (axis: 'x' | 'y'): number => pointer[axis] + (last[axis] - pointer[axis]) * slack;
    if (slack < 1) points.push({ ...pointer, x: trail('x'), y: trail('y') });
  }
  return points;
}

/** The first point, and each at which the pen presses harder there before the brush has moved. */
function tapsOf([first, ...rest]: readonly Point[], string: number): Point[] {
  const taps = [first];
  for (const point of rest) {
    if (distance(first, point) > string) break;
    if (distance(first, point) === 0 && point.pressure > taps[taps.length - 1].pressure)
      taps.push(point);
  }
  return taps;
}

/** The centripetal Catmull-Rom spline through the points, as short chords. */
function curved(points: readonly Point[]): Point[] {
  const chords = points.slice(1).flatMap((c, i) => {
    const [a, b, d] = [points[i - 1], points[i], points[i + 2]];
    const span = Math.sqrt(distance(b, c));
    const along = (axis: 'x' | 'y', t: number): number => {
      const chord = c[axis] - b[axis];
      const tangent = (from: Point, to: Point): number => {
        const [step, time] = [to[axis] - from[axis], Math.sqrt(distance(from, to))];
        return span * (step / time - (step + chord) / (time + span)) + chord;
      };
      const first = a ? tangent(a, b) : 2 * chord - (d ? tangent(c, d) : chord);
      const last = d ? tangent(c, d) : 2 * chord - first;
      return (
        b[axis] + t * (first + t * (3 * chord - 2 * first - last + t * (first + last - 2 * chord)))
      );
    };
    const count = Math.min(Math.ceil(distance(b, c) / 2), 256);
    const between = Array.from({ length: count - 1 }, (_, j) => (j + 1) / count);
    return [
      ...between.map((t) => ({
        x: along('x', t),
        y: along('y', t),
        pressure: b.pressure + (c.pressure - b.pressure) * t,
      })),
      c,
    ];
  });
  return [points[0], ...chords];
}

/** Each run has the points between the pen's going down and its lifting. */
export function dabsOf(runs: readonly StrokePoint[][], options: PathOptions): Dab[] {
  const {
    size: full = 32,
    flow = 1,
    spacing = 0.1,
    pressureSize = true,
    pressureFlow,
    followPath,
  } = options;
  const { rotation = 0, jitter = {}, seed = 0, curve = true, stabilizer = 0 } = options;
  const dabs: Dab[] = [];
  for (const run of runs.filter(({ length }) => length > 0)) {
    const samples = run.map(({ x, y, pressure = 1 }) => ({ x, y, pressure }));
    const taps = tapsOf(samples, stabilizer);
    const knots = stabilised([taps[taps.length - 1], ...samples.slice(1)], stabilizer);
    const path = curve ? curved(knots) : knots;
    const first = dabs.length;
    /** Adds a dab, and gives the distance to the next. */
    const dab = ({ x, y, pressure }: Point, direction: number): number => {
      const draw = (index: number): number => chance(seed, 5 * dabs.length + index);
      const size = pressureSize ? full * pressure : full;
      const [away, angle] = [
        (jitter.position ?? 0) * size * Math.sqrt(draw(0)),
        2 * Math.PI * draw(1),
      ];
      const at = {
        x: Math.fround(x + away * Math.cos(angle)),
        y: Math.fround(y + away * Math.sin(angle)),
      };
      const last = dabs.length > first ? dabs[dabs.length - 1] : at;
      dabs.push({
        ...at,
        size: Math.fround(size * (1 - (jitter.size ?? 0) * draw(2))),
        flow: Math.fround(
          flow * (pressureFlow ? pressure : 1) * (1 - (jitter.flow ?? 0) * draw(3)),
        ),
        rotation: Math.fround(
          (rotation % (2 * Math.PI)) + (jitter.rotation ?? 0) * (2 * draw(4) - 1) + direction,
        ),
        lastX: last.x,
        lastY: last.y,
      });
      return spacing * Math.max(size, 1);
    };

    for (const tap of followPath ? [] : taps.slice(0, -1)) dab(tap, 0);
    const count = dabs.length;
    let ahead = 0;
    for (const [i, to] of path.slice(1).entries()) {
      const from = path[i];
      const length = distance(from, to);
      while (length > 0 && ahead <= length + 2 ** -20) {
        const t = Math.min(ahead / length, 1);
        const along = (key: keyof Point): number => from[key] + (to[key] - from[key]) * t;
        const direction = followPath ? Math.atan2(to.y - from.y, to.x - from.x) : 0;
        ahead += dab({ x: along('x'), y: along('y'), pressure: along('pressure') }, direction);
      }
      ahead -= length;
    }
    if (dabs.length === count) dab(path[0], 0);
  }
  return dabs;
}
