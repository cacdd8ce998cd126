// Turns a pointer's samples into evenly spaced dabs: stabilise, fit a curve, walk along it, and jitter.

import {
  checkLimit,
  type Fields,
  fields,
  finite,
  flag,
  integer,
  keys,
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

/** On a flat surface, z is 0. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly pressure: number;
  /** On a mesh: the normal at the nearest sample, if it was given. */
  readonly normal?: readonly number[] | undefined;
}

export interface Dab {
  /** Its place on the path. */
  readonly at: Point;
  /** How far jitter moves it from there, across and down. */
  readonly stray: readonly [number, number];
  readonly size: number;
  readonly flow: number;
  readonly rotation: number;
  /** The direction of the path, if the dab is to follow it. */
  readonly heading: readonly number[] | undefined;
  /** The distance between the samples that it lies between. */
  readonly span: number;
  /** The place and the stray of the dab before, or else its own. */
  readonly before: Pick<Dab, 'at' | 'stray'>;
}

/** The size of a stroke's dabs and that of a texel, in the units of its points. */
export interface Scale {
  readonly size: number;
  readonly texel: number;
}

function checkDynamics(options: Fields<string>, { size, texel }: Scale) {
  const { flow = 1, spacing = 0.1, pressureSize = true, rotation = 0 } = options;
  const { seed = 0, curve = true, stabilizer = 0 } = options;
  const jitter = fields('jitter', options.jitter, JITTER_KEYS);
  const stray = (name: keyof typeof jitter, most: number): number =>
    jitter[name] === undefined ? 0 : within(`jitter.${name}`, jitter[name], 0, most);
  return {
    size,
    texel,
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
    stabilizer: within('stabilizer', stabilizer, 0, MAX_DAB_SIZE * texel),
  };
}

/** A number from 0 up to 1, by a hash of the two. */
function chance(seed: number, index: number): number {
  let bits = Math.imul(seed, 0x85ebca6b) + Math.imul(index + 1, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

const distance = (a: Point, b: Point): number =>
  Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2 + (b.z - a.z) ** 2);

/** Along one axis, the centripetal Catmull-Rom spline from b to c. It has no loops, and keeps a sharp turn sharp. */
function spline(
  axis: 'x' | 'y' | 'z',
  a: Point | undefined,
  b: Point,
  c: Point,
  d: Point | undefined,
) {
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
  readonly dabs: Dab[] = [];
  /** The last three points since the pen came down. A curve is drawn up to the one before the last. */
  #points: readonly Point[] = [];
  /** Where the pointer is, which the stabiliser trails. */
  #pointer: Point | undefined;
  /** The last dab since the pen came down. */
  #lastDab: Dab['before'] | undefined;
  /** The distance along the path to the next dab. */
  #ahead = 0;
  #count = 0;

  constructor(from: Path | readonly [options: Fields<string>, scale: Scale]) {
    this.#dynamics = from instanceof Path ? from.#dynamics : checkDynamics(...from);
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
    // A pen that presses harder where it came down starts again there, so that a tap makes a whole dot.
    const harder = last && distance(last, pointer) === 0 && pointer.pressure > last.pressure;
    if (!last || (harder && this.#points.length === 1)) {
      next.#points = [pointer];
      next.#ahead = 0;
      // A dab that follows the path waits for a direction.
      if (!this.#dynamics.followPath) next.#dab(pointer, undefined, 0);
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
      const trail = (axis: 'x' | 'y' | 'z'): number =>
        pointer[axis] + (last[axis] - pointer[axis]) * slack;
      next.#extend({ ...pointer, x: trail('x'), y: trail('y'), z: trail('z') });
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
    if (c && !next.#lastDab) next.#dab(c, undefined, 0);
    next.#points = [];
    next.#pointer = next.#lastDab = undefined;
    next.#ahead = 0;
    return next;
  }

  #extend(point: Point): void {
    const [a, b, c] = [-3, -2, -1].map((it) => this.#points.at(it));
    if (!c || distance(c, point) === 0) return;
    if (!this.#dynamics.curve) this.#walk(c, point, distance(c, point));
    else if (b) this.#walkCurve(a, b, c, point);
    this.#points = [...this.#points.slice(-2), point];
  }

  #walkCurve(a: Point | undefined, b: Point, c: Point, d: Point | undefined): void {
    const [x, y, z] = [spline('x', a, b, c, d), spline('y', a, b, c, d), spline('z', a, b, c, d)];
    const span = distance(b, c);
    const chords = Math.min(Math.ceil(span / (CHORD * this.#dynamics.texel)), MAX_CHORDS);
    let from = b;
    for (let i = 1; i <= chords; i++) {
      const t = i / chords;
      const pressure = b.pressure + (c.pressure - b.pressure) * t;
      const to =
        i === chords
          ? c
          : { x: x(t), y: y(t), z: z(t), pressure, normal: (t < 0.5 ? b : c).normal };
      this.#walk(from, to, span);
      from = to;
    }
  }

  #walk(from: Point, to: Point, span: number): void {
    const { followPath, texel } = this.#dynamics;
    const length = distance(from, to);
    // The allowance keeps a dab that falls on the path's very end from being lost to rounding.
    while (length > 0 && this.#ahead <= length + texel * 2 ** -20) {
      const t = Math.min(this.#ahead / length, 1);
      const along = (key: 'x' | 'y' | 'z' | 'pressure'): number =>
        from[key] + (to[key] - from[key]) * t;
      const at = {
        x: along('x'),
        y: along('y'),
        z: along('z'),
        pressure: along('pressure'),
        normal: (t < 0.5 ? from : to).normal,
      };
      this.#dab(at, followPath ? [to.x - from.x, to.y - from.y, to.z - from.z] : undefined, span);
    }
    this.#ahead -= length;
  }

  #dab(at: Point, heading: Dab['heading'], span: number): void {
    const { flow, pressureFlow, rotation, jitter, seed } = this.#dynamics;
    const first = 5 * this.#count++;
    const draw = (index: number): number => chance(seed, first + index);
    const size = this.#sizeAt(at.pressure);
    const [away, angle] = [jitter.position * size * Math.sqrt(draw(0)), 2 * Math.PI * draw(1)];
    const stray = [away * Math.cos(angle), away * Math.sin(angle)] as const;
    this.dabs.push({
      at,
      stray,
      size: size * (1 - jitter.size * draw(2)),
      flow: flow * (pressureFlow ? at.pressure : 1) * (1 - jitter.flow * draw(3)),
      rotation: rotation + jitter.rotation * (2 * draw(4) - 1),
      heading,
      span,
      before: this.#lastDab ?? { at, stray },
    });
    this.#lastDab = { at, stray };
    this.#ahead += this.#stepFor(size);
  }

  #sizeAt(pressure: number): number {
    const { size, pressureSize } = this.#dynamics;
    return pressureSize ? size * pressure : size;
  }

  /** A dab that is thinner than a texel is drawn one texel wide, and fainter. */
  #stepFor(size: number): number {
    return this.#dynamics.spacing * Math.max(size, this.#dynamics.texel);
  }
}
