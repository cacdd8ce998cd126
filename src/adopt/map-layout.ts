// How a range of a model's triangles lies on one of its maps. Its padding knows of the map's other islands and edges.

import type { Rect, Size } from '../common/rect.ts';
import type { Geometry } from '../mesh/geometry.ts';
import { Layout, type VisitCopy } from '../mesh/layout.ts';
import type { Sampling } from './engine-model.ts';

const areSame = (a: readonly MapLayout[], b: readonly MapLayout[]): boolean =>
  a.length === b.length && a.every((it, i) => it === b[i]);

export class MapLayout extends Layout {
  readonly #repeats: Sampling['repeats'];
  /** The other ranges on the same map, of any mesh. */
  #neighbours: readonly MapLayout[] | undefined;
  /** This layout among the latest neighbours, if those are not its first. */
  #latest: MapLayout | undefined;

  constructor(
    geometry: Geometry,
    uvs: Float32Array,
    [first, end]: readonly [number, number],
    repeats: Sampling['repeats'],
  ) {
    super(geometry, uvs, first, end);
    this.#repeats = repeats;
  }

  /** This range among all those of its map. A layout keeps the gutters that it finds, so other neighbours take a new one. */
  among(layouts: Iterable<MapLayout>): MapLayout {
    const others = [...layouts].filter((it) => it !== this);
    this.#neighbours ??= others;
    const known = [this, this.#latest ?? this].find((it) => areSame(it.#neighbours ?? [], others));
    if (known) return known;
    this.#latest = new MapLayout(this.geometry, this.uvs, [this.first, this.end], this.#repeats);
    this.#latest.#neighbours = others;
    return this.#latest;
  }

  override isOnBorder(triangle: number): boolean {
    return triangle === this.#stranger || super.isOnBorder(triangle);
  }

  /** Neighbours' triangles are visited too, so that they keep their texels and their share of the gutter. */
  override near(size: Size, rect: Rect, margin: number, visit: VisitCopy): void {
    this.#ownNear(size, rect, margin, visit);
    for (const neighbour of this.#neighbours ?? []) {
      neighbour.#ownNear(size, rect, margin, (shape, triangle, column, row) => {
        if (margin === 0 || neighbour.isOnBorder(triangle))
          visit(shape, this.#stranger, column, row);
      });
    }
  }

  /** The number that stands for every triangle of a neighbour. None of this range has it. */
  get #stranger(): number {
    return this.end;
  }

  /** Along an axis that does not repeat, a triangle has no copies beyond the map's edges. */
  #ownNear(size: Size, rect: Rect, margin: number, visit: VisitCopy): void {
    const [repeatsAcross, repeatsDown] = this.#repeats;
    super.near(size, rect, margin, (shape, triangle, column, row) => {
      if (!repeatsAcross && column + this.#repeatOf(triangle, 0) * size.width !== rect.x) return;
      if (!repeatsDown && row + this.#repeatOf(triangle, 1) * size.height !== rect.y) return;
      visit(shape, triangle, column, row);
    });
  }

  /** The repeat of the map in which a triangle starts. Its columns and rows are counted from there. */
  #repeatOf(triangle: number, axis: number): number {
    const at = (corner: number): number =>
      this.uvs[2 * this.geometry.indices[3 * triangle + corner] + axis];
    return Math.floor(Math.min(at(0), at(1), at(2)));
  }
}
