// The twin of `UvMesh`, without `raycast`. Every call looks at every triangle.

import type {
  DecalMapOf,
  IslandOptions,
  LayoutOptions,
  MeshData,
  MeshPose,
  PaddingOptions,
  ProjectOptions,
  UvLayout,
} from '../mesh/options.ts';
import { createImage, getTexel, type Image, setTexel } from './image.ts';
import type { Vec } from './mesh-box.ts';
import { models } from './mesh-dabs.ts';
import { projectDecal } from './mesh-decal.ts';
import { Islands } from './mesh-islands.ts';
import type { Model, Triangle } from './mesh-texels.ts';

type DecalMap = DecalMapOf<Image, Image>;
type Decal = Partial<ProjectOptions>;

/** The options of all the layers. A later one has its way, unless it leaves an option undefined. */
const merge = (...layers: (object | undefined)[]): ProjectOptions =>
  Object.fromEntries(
    layers.flatMap((it) => Object.entries(it ?? {})).filter(([, value]) => value !== undefined),
  ) as unknown as ProjectOptions;

/** A call's arguments, with a surface and a source at their front turned into a list of one map. */
const withMaps = ([first, ...rest]: unknown[]): unknown[] =>
  Array.isArray(first)
    ? [first, ...rest]
    : [[{ surface: first, source: rest[0] }], ...rest.slice(1)];

export class UvMesh {
  readonly #indices: number[];
  readonly #uvs: Vec[][];
  /** For each layout: the UVs of its triangles, by their numbers. */
  readonly #layouts = new WeakMap<UvLayout, Map<number, Vec[]>>();
  readonly #main: UvLayout;
  #triangles: Triangle[] = [];

  constructor(data: MeshData) {
    this.#indices = data.indices
      ? Array.from(data.indices)
      : Array.from({ length: data.positions.length / 3 }, (_, i) => i);
    this.#uvs = this.#byTriangle(data.uvs, 2);
    this.#main = this.layout({});
    this.update(data);
    models.set(this, (layout) => this.#modelOf(layout));
  }

  get triangleCount(): number {
    return this.#indices.length / 3;
  }

  update({ positions, normals }: MeshPose): void {
    const directions = normals ? this.#byTriangle(normals, 3) : [];
    this.#triangles = this.#byTriangle(positions, 3).map((corners, i) => ({
      positions: corners,
      normals: directions[i],
    }));
  }

  layout({ uvs, first = 0, count = this.triangleCount - first }: LayoutOptions): UvLayout {
    const all = uvs ? this.#byTriangle(uvs, 2) : this.#uvs;
    const layout = { first, count };
    this.#layouts.set(layout, new Map([...all.entries()].slice(first, first + count)));
    return layout;
  }

  project(surface: Image, source: Image, options: ProjectOptions): void;
  project(maps: readonly DecalMap[], options: ProjectOptions): void;
  project(...args: unknown[]): void {
    const [maps, options] = withMaps(args) as [DecalMap[], Decal];
    this.projectMany(maps, [options]);
  }

  projectMany(surface: Image, source: Image, decals: readonly Decal[], common?: Decal): void;
  projectMany(maps: readonly DecalMap[], decals: readonly Decal[], common?: Decal): void;
  projectMany(...args: unknown[]): void {
    const [maps, decals, common] = withMaps(args) as [DecalMap[], Decal[], Decal?];
    for (const decal of decals) {
      for (const { surface, source, ...own } of maps) {
        const options = merge(common, decal, own);
        projectDecal(this.#modelOf(options.layout), surface, source, options);
      }
    }
  }

  islandMask({ width, height, padding = 0, layout }: IslandOptions): Image {
    const { covered, gutter } = new Islands({ width, height }, this.#uvsOf(layout), padding);
    const data = covered.map((value, i) => (gutter.has(i) ? 255 : value));
    return createImage({ width, height, format: 'r8unorm', data });
  }

  /** Of texels that are equally near, the leftmost is taken, and of those the upper. */
  pad(surface: Image, { padding = 16, layout }: PaddingOptions = {}): void {
    const { width, height } = surface;
    const { covered } = new Islands(surface, this.#uvsOf(layout), 0);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (covered[y * width + x]) continue;
        let least = padding * padding + 1;
        for (let i = Math.max(x - padding, 0); i <= Math.min(x + padding, width - 1); i++) {
          for (let j = Math.max(y - padding, 0); j <= Math.min(y + padding, height - 1); j++) {
            const squared = (i - x) ** 2 + (j - y) ** 2;
            if (!covered[j * width + i] || squared >= least) continue;
            least = squared;
            setTexel(surface, x, y, getTexel(surface, i, j));
          }
        }
      }
    }
  }

  #modelOf(layout: UvLayout | undefined): Model {
    return { triangles: this.#triangles, layout: this.#uvsOf(layout) };
  }

  #uvsOf(layout = this.#main): Map<number, Vec[]> {
    return this.#layouts.get(layout) as Map<number, Vec[]>;
  }

  /** An attribute with `width` numbers for each vertex, as 32-bit floats at each triangle's corners. */
  #byTriangle(attribute: ArrayLike<number>, width: number): Vec[][] {
    const values = Float32Array.from(attribute);
    return Array.from({ length: this.triangleCount }, (_, triangle) =>
      this.#indices
        .slice(3 * triangle, 3 * triangle + 3)
        .map((vertex) => [...values.subarray(width * vertex, width * (vertex + 1))]),
    );
  }
}
