import { stateOf } from '../api/editable.ts';
import type { TexelImage } from '../api/options.ts';
import type { Editable } from '../api/patcher.ts';
import type { Source } from '../api/source.ts';
import {
  checkLimit,
  type Fields,
  fields,
  flag,
  integer,
  keys,
  noMoreOptions,
  refuse,
  within,
} from '../check/values.ts';
import { MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { clearPreview } from '../edit/preview.ts';
import { checkPaintable, loggedLayouts, type Paintable, paintLogs } from '../paint/sharing.ts';
import { meshSpaces } from '../paint/space.ts';
import { checkAttribute, Geometry } from './geometry.ts';
import { islandsOf } from './islands.ts';
import { Layout } from './layout.ts';
import { MeshLog } from './logged.ts';
import type {
  DecalMapOf,
  IslandOptions,
  LayoutOptions,
  MeshData,
  MeshHit,
  MeshPose,
  PaddingOptions,
  ProjectOptions,
  RaycastOptions,
  UvLayout,
  Vector,
} from './options.ts';
import { planPad } from './pad.ts';
import { Poses } from './poses.ts';
import {
  checkPadding,
  decalOf,
  MAP_KEYS,
  planDecal,
  previewDecal,
  projectionOf,
} from './project.ts';
import { PROJECTOR_KEYS } from './projector.ts';
import { raycast } from './raycast.ts';
import { meshSpace } from './space.ts';
import { checkDirection, checkVector } from './vectors.ts';

export type DecalMap = DecalMapOf<Paintable, Source | Editable>;

const POSE_KEYS = keys('positions', 'normals');
const MESH_KEYS = keys(...POSE_KEYS, 'uvs', 'indices');
const LAYOUT_KEYS = keys('uvs', 'first', 'count');
const PADDING_KEYS = keys('layout', 'padding');
const ISLAND_KEYS = keys(...PADDING_KEYS, 'width', 'height');
const RAY_KEYS = keys('far', 'backFaces');
/** A ray's hit may be spread into a decal's options, so its other keys pass too. */
const DECAL_KEYS = keys<string>(...PROJECTOR_KEYS, ...MAP_KEYS, 'distance', 'uv', 'triangle');
const TARGET_KEYS = keys<string>('surface', 'source', ...MAP_KEYS);
const ALL_KEYS = ['source', ...PROJECTOR_KEYS, ...MAP_KEYS];

/** The options of `own`, and for those that it leaves out the `common` ones. */
function over(common: Fields<string>, own: Fields<string>): Fields<string> {
  const merged: Record<string, unknown> = {};
  for (const key of ALL_KEYS) {
    const value = own[key] === undefined ? common[key] : own[key];
    if (value !== undefined) merged[key] = value;
  }
  return merged;
}

/** Takes a list of maps, or a surface and a source, off the front of a call's arguments. */
function checkMaps(args: readonly unknown[]): [maps: Fields<string>[], rest: unknown[]] {
  const [first, second] = args;
  if (!Array.isArray(first)) return [[{ surface: first, source: second }], args.slice(2)];
  if (first.length === 0) refuse('maps', first, 'one or more');
  return [Array.from(first, (map, i) => fields(`maps[${i}]`, map, TARGET_KEYS)), args.slice(1)];
}

/** A model's triangles and their UVs. It keeps copies of its arrays, and nothing on the GPU. */
export class UvMesh {
  readonly #geometry: Geometry;
  readonly #poses: Poses;
  readonly #main: MeshLog;
  readonly #layouts = new WeakMap<object, MeshLog>();

  constructor(data: MeshData, ...surplus: []) {
    noMoreOptions('new UvMesh', surplus);
    const given = fields('The mesh', data, MESH_KEYS);
    this.#geometry = new Geometry(given);
    const uvs = checkAttribute('uvs', given.uvs, 2, this.#geometry.vertices);
    this.#poses = new Poses(this.#geometry);
    this.#main = this.#prepare(this, uvs, 0, this.triangleCount);
    meshSpaces.set(this, (...args) => meshSpace((layout) => this.#logOf(layout), ...args));
  }

  get triangleCount(): number {
    return this.#geometry.indices.length / 3;
  }

  /** Gives the vertices a new pose. Projections that are already recorded keep theirs. */
  update(pose: MeshPose, ...surplus: []): void {
    noMoreOptions('update', surplus);
    this.#geometry.update(fields('The pose', pose, POSE_KEYS));
  }

  /** Prepares a second set of UVs, or the triangles of one material, for the option `layout`. */
  layout(options: LayoutOptions, ...surplus: []): UvLayout {
    noMoreOptions('layout', surplus);
    const given = fields('options', options, LAYOUT_KEYS);
    const total = this.triangleCount;
    const first = given.first === undefined ? 0 : integer('first', given.first, 0, total);
    const count =
      given.count === undefined ? total - first : integer('count', given.count, 0, total - first);
    const uvs =
      given.uvs === undefined
        ? this.#main.layout.uvs
        : checkAttribute('uvs', given.uvs, 2, this.#geometry.vertices);
    const layout = Object.freeze({ first, count });
    this.#layouts.set(layout, this.#prepare(layout, uvs, first, first + count));
    return layout;
  }

  /** Projects a decal on the model, and records it on one map or on several. */
  project(surface: Paintable, source: Source | Editable, options: ProjectOptions): void;
  project(maps: readonly DecalMap[], options: ProjectOptions): void;
  project(...args: unknown[]): void {
    const [maps, [options, ...surplus]] = checkMaps(args);
    noMoreOptions('project', surplus);
    for (const record of this.#plan(maps, fields('options', options, DECAL_KEYS))) record();
  }

  /** Projects decals in order. Each has the options in which it differs from `common`. If one is refused, all are. */
  projectMany(
    surface: Paintable,
    source: Source | Editable,
    decals: readonly Partial<ProjectOptions>[],
    common?: Partial<ProjectOptions>,
  ): void;
  projectMany(
    maps: readonly DecalMap[],
    decals: readonly Partial<ProjectOptions>[],
    common?: Partial<ProjectOptions>,
  ): void;
  projectMany(...args: unknown[]): void {
    const [maps, [decals, options, ...surplus]] = checkMaps(args);
    noMoreOptions('projectMany', surplus);
    if (!Array.isArray(decals)) refuse('decals', decals, 'an array of options');
    const common = fields('common', options, DECAL_KEYS);
    const planned = Array.from(decals, (decal, i) =>
      this.#plan(maps, over(common, fields(`decals[${i}]`, decal, DECAL_KEYS))),
    );
    for (const record of planned.flat()) record();
  }

  /** Shows a decal in each map's texture, in place of that surface's last preview. Nothing else ever sees it. */
  preview(surface: Paintable, source: Source | Editable, options: ProjectOptions): void;
  preview(maps: readonly DecalMap[], options: ProjectOptions): void;
  preview(...args: unknown[]): void {
    const [maps, [options, ...surplus]] = checkMaps(args);
    noMoreOptions('preview', surplus);
    const common = fields('options', options, DECAL_KEYS);
    const projection = projectionOf(this.#geometry, common);
    const shows = maps.map((map) => {
      const own = over(common, map);
      const target = stateOf(paintLogs.get(map.surface as object)?.surface ?? map.surface);
      const decal = decalOf(projection, this.#logOf(own.layout).layout, target, own);
      return () => (decal ? previewDecal(decal) : clearPreview(target));
    });
    for (const show of shows) show();
  }

  /** The first triangle that a ray meets, in the mesh's own space. */
  raycast(
    origin: Vector,
    direction: Vector,
    options?: RaycastOptions,
    ...surplus: []
  ): MeshHit | undefined {
    noMoreOptions('raycast', surplus);
    const { far = Infinity, backFaces } = fields('options', options, RAY_KEYS);
    return raycast(this.#geometry, this.#main.layout.uvs, {
      origin: checkVector('origin', origin),
      direction: checkDirection('direction', direction),
      far: within('far', far, 0, Infinity),
      backFaces: flag('backFaces', backFaces),
    });
  }

  /** An image for `createSource`: 255 in a triangle or within `padding` (0) of one, and otherwise 0. */
  islandMask(
    options: IslandOptions,
    ...surplus: []
  ): TexelImage & { readonly format: 'r8unorm'; readonly data: Uint8Array<ArrayBuffer> } {
    noMoreOptions('islandMask', surplus);
    const given = fields('options', options, ISLAND_KEYS);
    const [width, height] = (['width', 'height'] as const).map((side) => {
      checkLimit(side, integer(side, given[side], 1), MAX_TEXTURE_SIDE, 'Ask for a smaller mask.');
      return given[side] as number;
    });
    const data = islandsOf(
      this.#logOf(given.layout).layout,
      { width, height },
      checkPadding(given.padding, 0),
    );
    return { width, height, format: 'r8unorm', data };
  }

  /** Gives each texel that lies in no triangle the nearest that does, if that is within `padding` (16). */
  pad(surface: Paintable, options?: PaddingOptions, ...surplus: []): void {
    noMoreOptions('pad', surplus);
    const [target, log] = checkPaintable(surface);
    const { layout, padding } = fields('options', options, PADDING_KEYS);
    const logged = this.#logOf(layout);
    (
      log?.planOnMesh('pad', logged, { padding }) ??
      planPad(stateOf(target), logged.layout, padding)
    )();
  }

  /** Prepares the layout that a public object stands for. */
  #prepare(key: object, uvs: Float32Array, first: number, end: number): MeshLog {
    const logged = new MeshLog(new Layout(this.#geometry, uvs, first, end), this.#poses);
    loggedLayouts.set(key, logged);
    return logged;
  }

  /** Takes the option `layout`. */
  #logOf(value: unknown): MeshLog {
    if (value === undefined) return this.#main;
    return (
      this.#layouts.get(value as object) ??
      refuse('layout', value, "one that this mesh's layout() has made")
    );
  }

  /** Refuses a projection, or returns the functions that record its maps. */
  #plan(maps: readonly Fields<string>[], options: Fields<string>): (() => void)[] {
    const projection = projectionOf(this.#geometry, options);
    return maps.flatMap((map) => {
      const own = over(options, map);
      const [surface, log] = checkPaintable(map.surface);
      const logged = this.#logOf(own.layout);
      if (log) return log.planOnMesh('project', logged, logged.describeDecal(projection, own));
      const decal = decalOf(projection, logged.layout, stateOf(surface), own);
      return decal ? planDecal(decal) : [];
    });
  }
}
