// Keeps the prepared triangles and layouts of each of an engine's geometries.

import { PatchError } from '../common/errors.ts';
import { checkAttribute, Geometry } from '../mesh/geometry.ts';
import type { MeshPose, UvLayout } from '../mesh/options.ts';
import type { EngineModel, Sampling, Shape } from './engine-model.ts';
import { MapLayout } from './map-layout.ts';

/** How far UVs may leave a texture that does not repeat. Those at a sphere's poles do a little. */
const OVERSHOOT = 1 / 16;
/** A scrolling texture needs a new layout at each hit, so only the latest are kept. */
const MAX_LAYOUTS = 64;

/** The triangles that a map lies on, and how. */
export interface Placement extends UvLayout {
  readonly sampling: Sampling;
  /** Whether v runs up the surface. */
  readonly upwards: boolean;
}

/** A layout, or why a map cannot lie on the triangles. */
export type Laid = MapLayout | PatchError;

/** One side of a geometry's triangles. */
export class MeshSide {
  readonly #geometry: Geometry;
  readonly #layouts = new Map<string, Laid>();
  readonly #behind: boolean;
  /** The pose that the geometry has. None for its own. */
  #posedAs: MeshPose | undefined;

  constructor(shape: ShapeAtHit, reversed: boolean, behind: boolean) {
    this.#behind = behind;
    const { pose } = shape;
    const indices = reversed ? shape.indices.slice() : shape.indices;
    for (let i = 0; reversed && i < indices.length; i += 3) indices.subarray(i, i + 3).reverse();
    this.#geometry = new Geometry({ ...this.#facing(pose), indices });
    this.#posedAs = shape.source.bounds ? undefined : pose;
  }

  /** The triangles in a mesh's pose, until the next call: meshes may share a geometry. */
  posedAs(shape: ShapeAtHit): Geometry {
    const wanted = shape.source.bounds ? undefined : shape.pose;
    if (wanted !== this.#posedAs) this.#geometry.update(this.#facing(shape.pose));
    this.#posedAs = wanted;
    return this.#geometry;
  }

  layoutOf(shape: Shape<unknown>, placement: Placement): Laid {
    const { first, count, upwards, sampling } = placement;
    const key = [first, count, upwards, sampling.uvSet, sampling.matrix, sampling.repeats].join();
    const layout = this.#layouts.get(key) ?? this.#lay(shape, placement);
    this.#layouts.delete(key);
    this.#layouts.set(key, layout);
    const [oldest] = this.#layouts.keys();
    if (this.#layouts.size > MAX_LAYOUTS) this.#layouts.delete(oldest);
    return layout;
  }

  #facing({ positions, normals }: MeshPose): MeshPose {
    const turned = this.#behind && normals;
    return { positions, normals: turned ? Float32Array.from(turned, (it) => -it) : normals };
  }

  #lay(shape: Shape<unknown>, placement: Placement): Laid {
    const { first, count, sampling } = placement;
    try {
      const uvs = this.#uvsOf(shape, placement);
      return new MapLayout(this.#geometry, uvs, [first, first + count], sampling.repeats);
    } catch (error) {
      if (error instanceof PatchError) return error;
      throw error;
    }
  }

  /** Where each vertex lies on the surface. */
  #uvsOf(shape: Shape<unknown>, { first, count, upwards, sampling }: Placement): Float32Array {
    const { label, uvSet, matrix, repeats } = sampling;
    const { indices, vertices } = this.#geometry;
    const own = shape.uvs(uvSet);
    if (!own) {
      const message = `The texture "${label}" uses UV set ${uvSet}, which the mesh lacks. Give the mesh those UVs.`;
      throw new PatchError('invalid-argument', message);
    }
    const [a, b, c, d, e, f] = matrix;
    const uvs = new Float32Array(own.length);
    for (let i = 0; i < uvs.length; i += 2) {
      const v = b * own[i] + d * own[i + 1] + f;
      uvs[i] = a * own[i] + c * own[i + 1] + e;
      uvs[i + 1] = upwards ? 1 - v : v;
    }
    const used = indices.subarray(3 * first, 3 * (first + count));
    for (const axis of [0, 1]) {
      const leaves = (vertex: number) => Math.abs(uvs[2 * vertex + axis] - 0.5) > 0.5 + OVERSHOOT;
      if (repeats[axis] || !used.some(leaves)) continue;
      const message = `The texture "${label}" is clamped or mirrored along ${'uv'[axis]}, and the mesh goes past its edge there. Make it repeat, or keep the UVs from 0 to 1.`;
      throw new PatchError('unsupported-texture', message);
    }
    return checkAttribute('uvs', uvs, 2, vertices);
  }
}

/** What is kept of a geometry until its arrays change. */
interface Prepared {
  readonly revision: readonly unknown[];
  readonly sides: Map<string, MeshSide>;
  indices?: Uint32Array;
  restPose?: MeshPose;
  tangentSigns?: readonly [number, number];
}

const prepared = new WeakMap<object, Prepared>();

/** A mesh for the length of one projection. It is posed at most once, and only if that is needed. */
export class ShapeAtHit<Material = unknown> {
  readonly source: Shape<Material>;
  readonly kept: Prepared;
  readonly #withNormals: boolean;
  #pose: MeshPose | undefined;

  constructor(source: Shape<Material>, withNormals: boolean) {
    const { geometry, revision } = source;
    const known = prepared.get(geometry);
    const current = known?.revision.every((it, i) => it === revision[i]);
    this.kept = known && current ? known : { revision, sides: new Map() };
    prepared.set(geometry, this.kept);
    this.source = source;
    this.#withNormals = withNormals;
  }

  get pose(): MeshPose {
    if (this.source.bounds) {
      this.kept.restPose ??= this.source.pose(true);
      return this.kept.restPose;
    }
    this.#pose ??= this.source.pose(this.#withNormals);
    return this.#pose;
  }

  get indices(): Uint32Array {
    if (!this.kept.indices) {
      const own = this.source.indices();
      const length = 3 * Math.floor((own?.length ?? this.pose.positions.length / 3) / 3);
      this.kept.indices = new Uint32Array(length).map((_, i) => own?.[i] ?? i);
    }
    return this.kept.indices;
  }

  side(clockwise: boolean, behind: boolean): MeshSide {
    const key = [clockwise, behind].join();
    const side = this.kept.sides.get(key) ?? new MeshSide(this, clockwise !== behind, behind);
    this.kept.sides.set(key, side);
    return side;
  }
}

/** A model's meshes that have triangles at this moment. */
export type Shapes<Mesh, Material> = ReadonlyMap<Mesh, ShapeAtHit<Material>>;

export function shapesOf<Mesh, Material, Texture>(
  engine: EngineModel<Mesh, Material, Texture>,
  withNormals: boolean,
): Shapes<Mesh, Material> {
  const shapes = new Map<Mesh, ShapeAtHit<Material>>();
  for (const mesh of engine.meshes) {
    const source = engine.shapeOf(mesh);
    if (source) shapes.set(mesh, new ShapeAtHit(source, withNormals));
  }
  return shapes;
}
