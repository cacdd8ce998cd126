// Turns a pointer's samples into evenly spaced dabs: stabilise, fit a curve, walk along it, and jitter.

import {
  checkLimit,
  type Fields,
  fields,
  finite,
  flag,
  integer,
  keys,
  refuse,
  within,
} from '../check/values.ts';
import { MAX_DAB_SIZE, MAX_DABS } from '../common/limits.ts';

export const PATH_KEYS = keys(
  ...(['size', 'flow', 'spacing', 'pressureSize', 'pressureFlow', 'rotation'] as const),
  ...(['followPath', 'jitter', 'seed', 'curve', 'stabilizer'] as const),
);
const JITTER_KEYS = keys('position', 'size', 'flow', 'rotation');
/** A curve is walked as chords of about this many texels, and at most `MAX_CHORDS` between two points. */
const CHORD = 2;
const MAX_CHORDS = 256;
/** No point lies further from the origin. 32-bit floats still tell texels apart there. */
export const MAX_COORDINATE = 2 ** 22;

/** A list of dabs has these numbers for each: x, y, size, flow, rotation, and the x and y of the dab before. */
export const DAB_NUMBERS = 7;

interface Point {
  readonly x: number;
  readonly y: number;
  readonly pressure: number;
}

export function checkPoint(value: unknown): Point {
  if (typeof value !== 'object' || value === null) refuse('The point', value, '{ x, y, pressure }');
  const { x, y, pressure = 1 } = value as Fields<keyof Point>;
  return {
    x: within('x', x, -MAX_COORDINATE, MAX_COORDINATE),
    y: within('y', y, -MAX_COORDINATE, MAX_COORDINATE),
    pressure: within('pressure', pressure, 0, 1),
  };
}

export function checkDabSize(value: unknown = 32): number {
  checkLimit('size', finite('size', value), MAX_DAB_SIZE, 'Paint with a smaller brush.');
  return (value as number) > 0 ? (value as number) : refuse('size', value, 'a number above 0');
}

function checkDynamics(options: Fields<string>) {
  const { flow = 1, spacing = 0.1, pressureSize = true, rotation = 0 } = options;
  const { seed = 0, curve = true, stabilizer = 0 } = options;
  const jitter = fields('jitter', options.jitter, JITTER_KEYS);
  const stray = (name: keyof typeof jitter, most: number): number =>
    jitter[name] === undefined ? 0 : within(`jitter.${name}`, jitter[name], 0, most);
  return {
    size: checkDabSize(options.size),
    flow: within('flow', flow, 0, 1),
    spacing: within('spacing', spacing, 0.01, 100),
    pressureSize: flag('pressureSize', pressureSize),
    pressureFlow: flag('pressureFlow', options.pressureFlow),
    rotation: finite('rotation', rotation) % (2 * Math.PI),
    followPath: flag('followPath', options.followPath),
    jitter: {
      position: stray('position', 100),
      size: stray('size', 1),
      flow: stray('flow', 1),
      rotation: stray('rotation', 2 * Math.PI),
    },
    seed: integer('seed', seed) | 0,
    curve: flag('curve', curve),
    stabilizer: within('stabilizer', stabilizer, 0, MAX_DAB_SIZE),
  };
}

/** A number from 0 up to 1, by a hash of the two. */
function chance(seed: number, index: number): number {
  let bits = Math.imul(seed, 0x85ebca6b) + Math.imul(index + 1, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

const distance = (a: Point, b: Point): number => Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);

/** Along one axis, the centripetal Catmull-Rom spline from b to c. It has no loops, and keeps a sharp turn sharp. */
function spline(axis: 'x' | 'y', a: Point | undefined, b: Point, c: Point, d: Point | undefined) {
  const [chord, span] = [c[axis] - b[axis], Math.sqrt(distance(b, c))];
  const tangent = (from: Point, to: Point): number => {
    const [step, time] = [to[axis] - from[axis], Math.sqrt(distance(from, to))];
    return span * (step / time - (step + chord) / (time + span)) + chord;
  };
  const [entry, exit] = [a && tangent(a, b), d && tangent(c, d)];
  // At an end of the path, the curve is a parabola.
  const first = entry ?? 2 * chord - (exit ?? chord);
  const last = exit ?? 2 * chord - first;
  return (t: number): number =>
    b[axis] + t * (first + t * (3 * chord - 2 * first - last + t * (first + last - 2 * chord)));
}

/** How far a stroke has got. Each step gives a new path, so that a step which is refused changes nothing. */
export class Path {
  readonly #dynamics: ReturnType<typeof checkDynamics>;
  /** The dabs of the step that gave this path. */
  readonly dabs: number[] = [];
  /** The last three points since the pen came down. A curve is drawn up to the one before the last. */
  #points: readonly Point[] = [];
  /** Where the pointer is, which the stabiliser trails. */
  #pointer: Point | undefined;
  /** The last dab since the pen came down. */
  #lastDab: Point | undefined;
  /** The distance along the path to the next dab. */
  #ahead = 0;
  #count = 0;

  constructor(from: Path | Fields<string>) {
    this.#dynamics = from instanceof Path ? from.#dynamics : checkDynamics(from);
    if (!(from instanceof Path)) return;
    this.#points = from.#points;
    this.#pointer = from.#pointer;
    this.#lastDab = from.#lastDab;
    this.#ahead = from.#ahead;
    this.#count = from.#count;
  }

  to(pointer: Point): Path {
    const next = new Path(this);
    const last = this.#points.at(-1);
    next.#pointer = pointer;
    if (!last) {
      next.#points = [pointer];
      // A dab that follows the path waits for a direction.
      if (!this.#dynamics.followPath) next.#dab(pointer, 0);
      return next;
    }
    const length = distance(last, pointer);
    const lightest = this.#sizeAt(Math.min(last.pressure, pointer.pressure));
    const most = Math.ceil(length / this.#stepFor(lightest));
    checkLimit(
      'The number of dabs to this point',
      most,
      MAX_DABS,
      'Pass points in between, or raise spacing.',
    );
    const slack = this.#dynamics.stabilizer / length;
    if (slack < 1) {
      const trail = (axis: 'x' | 'y'): number =>
        pointer[axis] + (last[axis] - pointer[axis]) * slack;
      next.#extend({ x: trail('x'), y: trail('y'), pressure: pointer.pressure });
    }
    return next;
  }

  /** Draws the rest, up to the pointer. The next point starts apart. */
  lift(): Path {
    const next = new Path(this);
    if (!next.#pointer) return next;
    next.#extend(next.#pointer);
    const [a, b, c] = [-3, -2, -1].map((it) => next.#points.at(it));
    if (b && c && this.#dynamics.curve) next.#walkCurve(a, b, c, undefined);
    if (c && !next.#lastDab) next.#dab(c, 0);
    next.#points = [];
    next.#pointer = next.#lastDab = undefined;
    next.#ahead = 0;
    return next;
  }

  #extend(point: Point): void {
    const [a, b, c] = [-3, -2, -1].map((it) => this.#points.at(it));
    if (!c || distance(c, point) === 0) return;
    if (!this.#dynamics.curve) this.#walk(c, point);
    else if (b) this.#walkCurve(a, b, c, point);
    this.#points = [...this.#points.slice(-2), point];
  }

  #walkCurve(a: Point | undefined, b: Point, c: Point, d: Point | undefined): void {
    const [x, y] = [spline('x', a, b, c, d), spline('y', a, b, c, d)];
    const chords = Math.min(Math.ceil(distance(b, c) / CHORD), MAX_CHORDS);
    let from = b;
    for (let i = 1; i <= chords; i++) {
      const t = i / chords;
      const to =
        i === chords
          ? c
          : { x: x(t), y: y(t), pressure: b.pressure + (c.pressure - b.pressure) * t };
      this.#walk(from, to);
      from = to;
    }
  }

  #walk(from: Point, to: Point): void {
    const length = distance(from, to);
    // The allowance keeps a dab that falls on the path's very end from being lost to rounding.
    while (length > 0 && this.#ahead <= length + 2 ** -20) {
      const t = Math.min(this.#ahead / length, 1);
      const along = (key: keyof Point): number => from[key] + (to[key] - from[key]) * t;
      const direction = this.#dynamics.followPath ? Math.atan2(to.y - from.y, to.x - from.x) : 0;
      this.#dab({ x: along('x'), y: along('y'), pressure: along('pressure') }, direction);
    }
    this.#ahead -= length;
  }

  #dab({ x, y, pressure }: Point, direction: number): void {
    const { flow, pressureFlow, rotation, jitter, seed } = this.#dynamics;
    const first = 5 * this.#count++;
    const draw = (index: number): number => chance(seed, first + index);
    const size = this.#sizeAt(pressure);
    const [away, angle] = [jitter.position * size * Math.sqrt(draw(0)), 2 * Math.PI * draw(1)];
    const dab = { x: x + away * Math.cos(angle), y: y + away * Math.sin(angle), pressure };
    const before = this.#lastDab ?? dab;
    this.dabs.push(
      dab.x,
      dab.y,
      size * (1 - jitter.size * draw(2)),
      flow * (pressureFlow ? pressure : 1) * (1 - jitter.flow * draw(3)),
      rotation + direction + jitter.rotation * (2 * draw(4) - 1),
      before.x,
      before.y,
    );
    this.#lastDab = dab;
    this.#ahead += this.#stepFor(size);
  }

  #sizeAt(pressure: number): number {
    const { size, pressureSize } = this.#dynamics;
    return pressureSize ? size * pressure : size;
  }

  /** A dab that is thinner than a texel is drawn one texel wide, and fainter. */
  #stepFor(size: number): number {
    return this.#dynamics.spacing * Math.max(size, 1);
  }
}
