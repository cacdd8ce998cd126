// Clones from another place on the model. The surface round the first dab is moved, as a rigid body, onto the
// surface an offset away. Each texel then takes the one at the nearest point of the mesh, so seams do not matter.

import { pair } from '../common/numbers.ts';
import { intersect, type Rect, type Size, whole } from '../common/rect.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { regionOf, type Subresource } from '../memory/handles.ts';
import type { Fill } from '../paint/fresh-tiles.ts';
import type { Gatherable } from '../paint/gather.ts';
import { SLOT_ROWS, slotRect, slotsSize, TILE } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import type { Geometry } from './geometry.ts';
import { Moves } from './moves.ts';
import { type Contact, nearestTo, type Placed } from './nearest.ts';
import { checkAxes } from './projector.ts';
import { TexelFinder } from './texel-finder.ts';
import { pointsOf, type TextureMap } from './tile-points.ts';
import { cross, dot, length, mix, unit, type Vec3, vectorAt } from './vectors.ts';

/** The most tiles of the source that one dispatch reads. */
const ROUND_TILES = 256;
/** Takes the pair of a texel to that of its tile's corner. */
const TO_CORNER = pair(0x10000 - TILE, 0x10000 - TILE);

export interface Cloning extends TextureMap {
  readonly target: SurfaceState;
  readonly offset: Vec3;
  /** The brush's size, and the side of a typical texel, in the mesh's units. */
  readonly size: number;
  readonly texel: number;
}

/** The motion that takes one place to another by the shortest turn. Between opposite ones it keeps the top up. */
function motionOf(from: Placed, to: Placed): (point: Vec3) => Vec3 {
  const normal = unit(from.normal);
  const [axis, cosine] = [cross(normal, to.normal), dot(normal, to.normal)];
  const [, down] = checkAxes({ normal });
  const turn = (v: Vec3): Vec3 =>
    cosine < 1e-9 - 1
      ? mix(down, 2 * dot(down, v), v, -1)
      : mix(mix(v, cosine, cross(axis, v), 1), 1, axis, dot(axis, v) / (1 + cosine));
  return (point) => mix(to.position, 1, turn(mix(point, 1, from.position, -1)), 1);
}

export class MeshClone {
  readonly #cloning: Cloning;
  readonly #source: Gatherable;
  /** For each tile that a dab has reached, by its corner: the source's texel for each of its own. All are pairs. */
  readonly #origins = new Map<number, Uint32Array>();
  /** Where the first dab copies from. */
  #anchor: { start: Contact; move: (point: Vec3) => Vec3 } | undefined;

  constructor(cloning: Cloning, source: Gatherable) {
    this.#cloning = cloning;
    this.#source = source;
  }

  /** Finds the origins for the new tiles under a dab's boxes, while the mesh still has that dab's pose. */
  reach(pose: Geometry, dab: Placed, boxes: readonly Rect[]): void {
    const { layout, target, offset, size, texel } = this.#cloning;
    if (!this.#anchor) {
      const aim = mix(dab.position, 1, offset, 1);
      // The dab has reached one of the layout's triangles, so there is one this near.
      const reach = length(offset) + 2 * size + 8 * texel;
      const start = nearestTo(pose, aim, reach, (_, it) => it >= layout.first && it < layout.end);
      this.#anchor = start && { start, move: motionOf(dab, start) };
    }
    for (const { x, y } of boxes) {
      const corner = (pair(x, y) & TO_CORNER) >>> 0;
      if (this.#origins.has(corner) || !this.#anchor) continue;
      const { start, move } = this.#anchor;
      const points = pointsOf(this.#cloning, pose, tileAt(corner, target), dab.position);
      const finder = new TexelFinder(layout, pose, this.#source, start, texel);
      const origins = new Uint32Array(points.length / 3);
      // A texel with no point gets no paint, so it may have any origin.
      for (let i = 0, last = 0; i < origins.length; i++) {
        if (!Number.isNaN(points[3 * i])) last = finder.texelUnder(move(vectorAt(points, 3 * i)));
        origins[i] = last;
      }
      this.#origins.set(corner, origins);
    }
  }

  /** Gathers the source's tiles that are needed, and copies texels from there to the paint's slots. */
  readonly fill: Fill = (fresh) => {
    const { recorder, format } = this.#cloning.target;
    const { atlas, schedule } = recorder;
    // By a source tile's corner, three numbers for each copy: the index in `fresh`, its place in the slab, and its origin.
    const copies = new Map<number, Words>();
    fresh.forEach(({ rect, slot }, index) => {
      const to = slotRect(slot);
      this.#origins.get(pair(rect.x, rect.y) >>> 0)?.forEach((origin, i) => {
        const corner = (origin & TO_CORNER) >>> 0;
        const list = copies.get(corner) ?? new Words();
        copies.set(corner, list);
        list.push(index);
        list.push(pair(to.x + (i % rect.width), to.y + Math.floor(i / rect.width)));
        list.push(origin - corner);
      });
    });
    for (const all = [...copies]; all.length > 0; ) {
      const round = all.splice(0, ROUND_TILES);
      const room = atlas.allocate(
        format.storage,
        slotsSize(Math.max(round.length, SLOT_ROWS)),
        this.#source.atlasPage,
      );
      const moves = new Moves(room.subresource);
      round.forEach(([corner, { data, length: end }], slot) => {
        const tile = tileAt(corner, this.#source);
        const [x, y] = [room.x + slotRect(slot).x, room.y + slotRect(slot).y];
        this.#source.copy(tile, regionOf(room.subresource, { ...tile, x, y }));
        for (let i = 0; i < end; i += 3)
          moves.add(
            fresh[data[i]].slab.paint as Subresource,
            data[i + 1],
            data[i + 2] + pair(x, y),
          );
      });
      moves.schedule(schedule);
      atlas.release(room);
    }
  };
}

const tileAt = (corner: number, image: Size): Rect =>
  intersect({ x: corner & 0xffff, y: corner >>> 16, width: TILE, height: TILE }, whole(image));
