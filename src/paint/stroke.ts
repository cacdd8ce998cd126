import { EditableOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { type Fields, fields, keys, noMoreOptions, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { flatSpace } from './flat.ts';
import { keysOfMode, PAINT_KEYS } from './modes.ts';
import type { MapOptions, MeshPoint, PaintOptions, StrokeOptions, StrokePoint } from './options.ts';
import { type DabSink, TIP_KEYS } from './painter.ts';
import { PATH_KEYS, Path } from './path.ts';
import { checkPaintable, type Paintable, type PaintLog, paintLogs } from './sharing.ts';
import { meshSpaces, type Space } from './space.ts';

/** One of a stroke's surfaces, with the options in which it differs from the others. */
export interface StrokeTarget extends PaintOptions, MapOptions {
  readonly surface: Paintable;
}

/** The options that only a stroke on a mesh takes. */
const MESH_KEYS = ['layout', 'padding'];
const STROKE_KEYS = keys<string>(...PAINT_KEYS, ...PATH_KEYS, ...TIP_KEYS, 'mesh', ...MESH_KEYS);
const TARGET_KEYS = keys<string>('surface', ...PAINT_KEYS, ...MESH_KEYS);

interface Target {
  readonly surface: Editable;
  readonly log: PaintLog | undefined;
  /** Those of a `Painter`. */
  readonly options: Fields<string>;
}

function refuseUnused(key: string, value: unknown, mode: unknown = 'paint'): never {
  const remedy = key === 'radius' ? "A brush's diameter is its size." : '';
  return refuse(key, value, `none, since the mode '${mode}' would ignore it`, remedy);
}

function checkTarget(item: unknown, name: string, common: Fields<string>): Target {
  const bare =
    item instanceof EditableOf || paintLogs.has(item as object) || item?.constructor !== Object;
  const own = bare ? { surface: item } : fields(name, item, TARGET_KEYS);
  const [surface, log] = checkPaintable(own.surface);
  const chosen = (key: string): unknown =>
    ((own as Fields<string>)[key] === undefined ? common : (own as Fields<string>))[key];
  const onMesh = common.mesh !== undefined;
  for (const key of onMesh ? [] : MESH_KEYS)
    if (chosen(key) !== undefined) refuse(key, chosen(key), 'it only with a mesh');
  const used = [...keysOfMode(chosen('mode')), ...(onMesh ? MESH_KEYS : [])];
  for (const [key, value] of Object.entries(own))
    if (key !== 'surface' && value !== undefined && !used.includes(key))
      refuseUnused(`${name}.${key}`, value, chosen('mode'));
  const options = Object.fromEntries(
    [...used, ...TIP_KEYS, 'size'].map((key) => [key, chosen(key)]),
  );
  return { surface, log, options };
}

/** A paint app's one colour may go with every mode. Any other option that no surface uses is a mistake. */
function checkTargets(value: unknown, common: Fields<string>): Target[] {
  const items = Array.isArray(value) ? Array.from(value) : [value];
  if (items.length === 0) refuse('surfaces', value, 'one or more');
  const targets = items.map((item, i) => checkTarget(item, `surfaces[${i}]`, common));
  for (const key of PAINT_KEYS)
    if (
      common[key] !== undefined &&
      key !== 'color' &&
      !targets.some(({ options }) => key in options)
    )
      refuseUnused(key, common[key], targets[0].options.mode);
  for (const [i, { surface, options }] of targets.entries()) {
    if (surface.patcher !== targets[0].surface.patcher)
      throw new PatchError(
        'wrong-owner',
        `The surface "${surface.label}" belongs to another Patcher than the first.`,
      );
    for (const other of targets.filter((_, j) => j !== i)) {
      if ([surface, options.mask, options.source].includes(other.surface))
        throw new PatchError(
          'invalid-argument',
          `The stroke paints "${other.surface.label}", and cannot use it again, as a surface, a mask or a source.`,
        );
    }
  }
  return targets;
}

/** A brush stroke, from the pen's going down to its lifting. The caller submits, and commits its history. */
export class Stroke {
  readonly #sinks: DabSink[] = [];
  readonly #space: Space;
  /** None once the stroke has ended. */
  #path: Path | undefined;

  /** Positions and sizes are in texels of the first surface. The others are painted in proportion. With `mesh`, they are in its units. */
  constructor(
    surfaces: Paintable | StrokeTarget | readonly (Paintable | StrokeTarget)[],
    options?: StrokeOptions,
    ...surplus: []
  ) {
    noMoreOptions('new Stroke', surplus);
    if (options instanceof EditableOf)
      refuse('options', options, 'them after the surface, or several surfaces as an array');
    const given = fields('options', options, STROKE_KEYS);
    const targets = checkTargets(surfaces, given);
    const { width, height } = targets[0].surface;
    const spaceOf =
      given.mesh === undefined
        ? flatSpace
        : (meshSpaces.get(given.mesh as object) ?? refuse('mesh', given.mesh, 'a UvMesh'));
    const space = spaceOf(given, { width, height }, targets[0].options.layout);
    this.#space = space;
    this.#path = new Path([given, space]);
    try {
      for (const { surface, log, options } of targets)
        this.#sinks.push(
          log?.stroke(options, { width, height }, space.loggedLayout?.(options.layout)) ??
            space.painterOf(surface, options, { width, height }, this),
        );
    } catch (error) {
      this.#release();
      throw error;
    }
  }

  /** Moves the pen. The curve to a point is drawn once the next is known, or the stroke ends. */
  to(point: StrokePoint | MeshPoint): void {
    this.#paint(this.#live().to(this.#space.checkPoint(point)));
  }

  /** Lifts the pen within the stroke: the next point is not joined to the last. */
  lift(): void {
    this.#paint(this.#live().lift());
  }

  /** Draws the rest of the curve, and frees the stroke's memory. A second call is harmless. */
  end(): void {
    if (!this.#path) return;
    this.lift();
    this.#release();
  }

  /** Puts back the texels of the stroke's start, and ends it. After `end` it does nothing. */
  cancel(): void {
    try {
      for (const sink of this.#sinks) sink.cancel();
    } finally {
      this.#release();
    }
  }

  /** Ends the stroke where it is: what is drawn stays. */
  destroy(): void {
    this.#release();
  }

  #live(): Path {
    if (this.#path) return this.#path;
    throw new PatchError('wrong-state', 'The stroke has ended. Make a new Stroke.');
  }

  #paint(path: Path): void {
    const dabs = this.#space.pack(path.dabs);
    // Every surface is asked before any is painted.
    for (const paint of this.#sinks.map((sink) => sink.plan(dabs))) paint();
    this.#path = path;
  }

  #release(): void {
    this.#path = undefined;
    for (const sink of this.#sinks.splice(0)) sink.release();
  }
}
