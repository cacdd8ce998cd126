// The twin of src/paint/path.ts: the dabs along a whole path, in one go.

import type { MeshPoint, PathOptions, StrokePoint } from '../paint/options.ts';
import { listOf, type Vec } from './mesh-box.ts';

export interface Dab {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly flow: number;
  readonly rotation: number;
  /** The centre of the dab before. */
  readonly lastX: number;
  readonly lastY: number;
  /** What a stroke on a mesh takes in their place. None of it is rounded to 32 bits. */
  readonly onPath: {
    readonly at: Vec;
    /** The normal of the nearest sample, and the distance between the two that it lies between. */
    readonly facing: Vec | undefined;
    readonly span: number;
    readonly stray: Vec;
    readonly heading: Vec | undefined;
    readonly size: number;
    readonly flow: number;
    readonly rotation: number;
  };
}

type Axis = 'x' | 'y' | 'z';

/** The end of a curve's chord has the `span` between the samples on either side. */
type Point = Record<Axis | 'pressure', number> & { facing: Vec | undefined; span?: number };

function sampleOf(given: StrokePoint | MeshPoint): Point {
  const [x, y, z] = 'position' in given ? listOf(given.position) : [given.x, given.y, 0];
  const facing = 'normal' in given && given.normal ? listOf(given.normal) : undefined;
  return { x, y, z, pressure: given.pressure ?? 1, facing };
}

const distance = (a: Point, b: Point): number =>
  Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2 + (b.z - a.z) ** 2);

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
    const trail = (axis: Axis): number => pointer[axis] + (last[axis] - pointer[axis]) * slack;
    if (slack < 1) points.push({ ...pointer, x: trail('x'), y: trail('y'), z: trail('z') });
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
function curved(points: readonly Point[], texel: number): Point[] {
  const chords = points.slice(1).flatMap((c, i) => {
    const [a, b, d] = [points[i - 1], points[i], points[i + 2]];
    const span = Math.sqrt(distance(b, c));
    const along = (axis: Axis, t: number): number => {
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
    const count = Math.min(Math.ceil(distance(b, c) / (2 * texel)), 256);
    const between = Array.from({ length: count - 1 }, (_, j) => (j + 1) / count);
    return [
      ...between.map((t) => ({
        x: along('x', t),
        y: along('y', t),
        z: along('z', t),
        facing: (t < 0.5 ? b : c).facing,
        pressure: b.pressure + (c.pressure - b.pressure) * t,
      })),
      c,
    ].map((it) => ({ ...it, span: distance(b, c) }));
  });
  return [points[0], ...chords];
}

/** Each run has the points between the pen's going down and its lifting. `texel` is a texel's side in their units. */
export function dabsOf(
  runs: readonly (StrokePoint | MeshPoint)[][],
  options: PathOptions,
  texel = 1,
): Dab[] {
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
    const samples = run.map(sampleOf);
    const taps = tapsOf(samples, stabilizer);
    const knots = stabilised([taps[taps.length - 1], ...samples.slice(1)], stabilizer);
    const path = curve ? curved(knots, texel) : knots;
    const first = dabs.length;
    /** Adds a dab, and gives the distance to the next. */
    const dab = ({ x, y, z, pressure, facing, span = 0 }: Point, heading?: Vec): number => {
      const draw = (index: number): number => chance(seed, 5 * dabs.length + index);
      const size = pressureSize ? full * pressure : full;
      const [away, angle] = [
        (jitter.position ?? 0) * size * Math.sqrt(draw(0)),
        2 * Math.PI * draw(1),
      ];
      const onPath = {
        at: [x, y, z],
        facing,
        span,
        heading,
        stray: [away * Math.cos(angle), away * Math.sin(angle)],
        size: size * (1 - (jitter.size ?? 0) * draw(2)),
        flow: flow * (pressureFlow ? pressure : 1) * (1 - (jitter.flow ?? 0) * draw(3)),
        rotation: (rotation % (2 * Math.PI)) + (jitter.rotation ?? 0) * (2 * draw(4) - 1),
      };
      const at = { x: Math.fround(x + onPath.stray[0]), y: Math.fround(y + onPath.stray[1]) };
      const last = dabs.length > first ? dabs[dabs.length - 1] : at;
      dabs.push({
        ...at,
        onPath,
        size: Math.fround(onPath.size),
        flow: Math.fround(onPath.flow),
        rotation: Math.fround(onPath.rotation + (heading ? Math.atan2(heading[1], heading[0]) : 0)),
        lastX: last.x,
        lastY: last.y,
      });
      return spacing * Math.max(size, texel);
    };

    for (const tap of followPath ? [] : taps.slice(0, -1)) dab(tap);
    const count = dabs.length;
    let ahead = 0;
    for (const [i, to] of path.slice(1).entries()) {
      const from = path[i];
      const length = distance(from, to);
      while (length > 0 && ahead <= length + texel * 2 ** -20) {
        const t = Math.min(ahead / length, 1);
        const along = (key: Axis | 'pressure'): number => from[key] + (to[key] - from[key]) * t;
        const [x, y, z, pressure] = [along('x'), along('y'), along('z'), along('pressure')];
        const { facing } = t < 0.5 ? from : to;
        // Unless it waits for a direction, the first dab is made as the pen comes down.
        const span = dabs.length === count && !followPath ? 0 : (to.span ?? length);
        const heading = followPath ? [to.x - from.x, to.y - from.y, to.z - from.z] : undefined;
        ahead += dab({ x, y, z, pressure, facing, span }, heading);
      }
      ahead -= length;
    }
    if (dabs.length === count) dab(path[0]);
  }
  return dabs;
}
