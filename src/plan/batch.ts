import type { Definition } from '../common/blends.ts';
import { highHalf, lowHalf, pair } from '../common/numbers.ts';
import { overlap, type Rect, type Size } from '../common/rect.ts';
import {
  BRUSHED,
  FILL,
  MASK_UNIT_SHIFT,
  STAMP_MODE,
  STAMP_SIZE,
  STAMP_SOURCE,
  STAMP_WORDS,
  THRESHOLD_SHIFT,
  UNIT_SHIFT,
  UNITS,
} from '../common/wgsl.generated.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import type { SaveTilesOp } from './ops.ts';
import { appendBrush, isPlainFill, type Paint } from './paint.ts';
import { Bounds, TILE, TILE_SHIFT } from './tiles.ts';
import type { Tuning } from './tuning.ts';
import { costOf, type Needs, needsOf, readsTarget } from './variants.ts';
import { Words } from './words.ts';

/** Depth is counted in cells of 256² texels, 64 to a row. A corner left of the target or above it counts in the last. */
const cellOf = (x: number, y: number): number => ((y >> 2) & 0xfc0) | ((x >> 8) & 63);

/** The most tiles that a patch of this size can touch on the target. */
export function tilesAtMost(patch: Size, target: Size): number {
  const along = (size: number, room: number): number =>
    Math.min(Math.ceil((size - 1) / TILE) + 1, Math.ceil(room / TILE));
  return along(patch.width, target.width) * along(patch.height, target.height);
}

/** Patches for one target that need nothing run between them, packed as patches.wgsl describes. */
export class Batch {
  readonly kind = 'patches';
  /** By patch: its corner, and the index of its stamp. */
  readonly corners = new Words();
  readonly stampIndices = new Words();
  readonly stamps = new Words();
  readonly brushes = new Words();
  /** By texture unit. */
  readonly sources: Subresource[] = [];
  readonly bounds = new Bounds();
  target: Subresource;
  /** At least the number of (patch, tile) pairs, and so the length of all the tiles' lists. */
  entries = 0;
  needs: Needs = 0;
  /** Copies of the target's tiles as they are just before this batch, if undo has made any. */
  undoCopies?: SaveTilesOp | undefined;
  /** A batch has at most one defined blend. */
  definition?: Definition | undefined;
  readonly #tuning: Tuning;
  /** The needs of the newest patches, and the entries since those last changed. */
  #runNeeds: Needs = 0;
  #runEntries = 0;
  /** By cell, the patches that start in it. A tile's list comes from the few cells at and before it. */
  readonly #depths = new Int32Array(64 * 64);
  #deepest = 0;

  constructor(target: Subresource, tuning: Tuning) {
    this.target = target;
    this.#tuning = tuning;
  }

  get count(): number {
    return this.corners.length;
  }

  /** Empties the batch for another use, and keeps its memory. */
  reset(target: Subresource, undoCopies: SaveTilesOp | undefined): this {
    this.target = target;
    this.undoCopies = undoCopies;
    this.definition = undefined;
    for (const list of [this.corners, this.stampIndices, this.stamps, this.brushes, this.sources])
      list.length = 0;
    this.entries = this.needs = this.#runNeeds = this.#runEntries = this.#deepest = 0;
    this.bounds.clear();
    this.#depths.fill(0);
    return this;
  }

  /** Whether so many more patches keep the batch within its bounds, and cost no more here than apart. */
  hasRoom(paint: Paint, count: number, entries: number): boolean {
    const { batchPatches, batchEntries, depth, runEntries } = this.#tuning;
    const needs = needsOf(paint);
    const joined = this.needs | needs;
    const cost = costOf(joined);
    if ((this.count + count) * cost > batchPatches || this.#deepest * cost >= depth) return false;
    if ((this.entries + entries) * cost > batchEntries) return false;
    const free = UNITS - this.sources.length;
    if (free < 2 && this.#lacks(paint.source) + this.#lacks(paint.mask) > free) return false;
    // A definition that may not compile shares its batch with nothing, so that nothing else is lost.
    const [own, other] = [this.definition, paint.blend.definition];
    if (own !== other && ((own && other) || !(own ?? other)?.valid)) return false;
    if (!readsTarget(joined)) return true;
    // No long run is made to share a slower kernel: neither the one that these join, nor those so far.
    const run = entries + (needs === this.#runNeeds ? this.#runEntries : 0);
    return (
      (joined === needs || run < runEntries) && (joined === this.needs || this.entries < runEntries)
    );
  }

  /**
   * Adds a patch whose box is clipped to the target. `skipX, skipY` are the source texels that clipping
   * took off its left and top or, for a mapped paint, its corner in the mapping's coordinates.
   */
  add(paint: Paint, { x, y, width, height }: Rect, skipX: number, skipY: number): void {
    this.addStamped(
      paint,
      this.#addStamp(paint, pair(width, height), skipX, skipY),
      x,
      y,
      width,
      height,
    );
  }

  /** Adds a patch that lies within the target, and has a stamp already. */
  addStamped(
    paint: Paint,
    stamp: number,
    x: number,
    y: number,
    width: number,
    height: number,
  ): void {
    const columns = ((x + width - 1) >> TILE_SHIFT) - (x >> TILE_SHIFT) + 1;
    const rows = ((y + height - 1) >> TILE_SHIFT) - (y >> TILE_SHIFT) + 1;
    this.#count(paint, columns * rows);
    this.corners.push(pair(x, y));
    this.stampIndices.push(stamp);
    this.bounds.add(x, y, x + width, y + height);
    const depth = ++this.#depths[cellOf(x, y)];
    if (depth > this.#deepest) this.#deepest = depth;
  }

  /**
   * Adds an unmapped source with its corner at the x, y pairs of `xy`, until a cell is full. Returns how
   * many pairs it took. The patches share one stamp, and binning clips them.
   */
  addMany(paint: Paint, size: Size, xy: Int32Array): number {
    const first = this.corners.grow(xy.length / 2);
    const [corners, depths] = [this.corners.data, this.#depths];
    // All in 32-bit integers, which keeps this loop at a few nanoseconds a patch.
    const [right, bottom] = [this.target.width | 0, this.target.height | 0];
    const [leftmost, topmost] = [(1 - size.width) | 0, (1 - size.height) | 0];
    const length = xy.length | 0;
    const full = Math.ceil(this.#tuning.depth / costOf(this.needs | needsOf(paint))) | 0;
    let deepest = this.#deepest | 0;
    let end = first | 0;
    let minX = right;
    let minY = bottom;
    let maxX = leftmost;
    let maxY = topmost;
    let i = 0;
    while (i < length) {
      const x = xy[i++];
      const y = xy[i++];
      if (x < minX || x > maxX || y < minY || y > maxY) {
        if (x >= right || y >= bottom || x < leftmost || y < topmost) continue;
        minX = Math.min(x, minX);
        maxX = Math.max(x, maxX);
        minY = Math.min(y, minY);
        maxY = Math.max(y, maxY);
      }
      corners[end++] = (x & 0xffff) | (y << 16);
      const cell = cellOf(x, y);
      const depth = (depths[cell] + 1) | 0;
      depths[cell] = depth;
      if (depth <= deepest) continue;
      deepest = depth;
      if (depth >= full) break;
    }

    const count = end - first;
    this.corners.length = end;
    if (count > 0) {
      this.#count(paint, count * tilesAtMost(size, this.target));
      const stamp = this.#addStamp(paint, pair(size.width, size.height), 0, 0);
      this.stampIndices.grow(count);
      this.stampIndices.data.fill(stamp, first, end);
      this.#deepest = deepest;
      const [maxRight, maxBottom] = [maxX + size.width, maxY + size.height];
      this.bounds.add(
        Math.max(minX, 0),
        Math.max(minY, 0),
        Math.min(maxRight, right),
        Math.min(maxBottom, bottom),
      );
    }
    return i / 2;
  }

  /** Where the fields of a patch's stamp start in `stamps`. */
  stampAt(patch: number): number {
    return this.stampIndices.data[patch] * STAMP_WORDS;
  }

  /** The texels that a patch covers, which may overhang the target. */
  boxOf(patch: number): Rect {
    const corner = this.corners.data[patch];
    const size = this.stamps.data[this.stampAt(patch) + STAMP_SIZE];
    return {
      x: lowHalf(corner),
      y: highHalf(corner),
      width: lowHalf(size),
      height: highHalf(size),
    };
  }

  /** Whether any patch covers a texel of a rectangle. */
  writes(rect: Rect): boolean {
    if (!overlap(rect, this.bounds.rect())) return false;
    // Looking through a long batch would take more time than the dispatches that it might save.
    if (this.count > this.#tuning.overlapTests) return true;
    for (let patch = 0; patch < this.count; patch++)
      if (overlap(rect, this.boxOf(patch))) return true;
    return false;
  }

  /** The texture units that a region would take up: 1 or 0. */
  #lacks(region: Region | undefined): number {
    return region && !this.sources.includes(region.subresource) ? 1 : 0;
  }

  #unitOf({ subresource }: Region): number {
    const unit = this.sources.indexOf(subresource);
    return unit < 0 ? this.sources.push(subresource) - 1 : unit;
  }

  #count(paint: Paint, entries: number): void {
    const needs = needsOf(paint);
    this.needs |= needs;
    this.entries += entries;
    this.#runEntries = entries + (needs === this.#runNeeds ? this.#runEntries : 0);
    this.#runNeeds = needs;
  }

  /** Returns the new stamp's index. */
  #addStamp(paint: Paint, size: number, skipX: number, skipY: number): number {
    const { source, blend, threshold, brush, mask } = paint;
    const mode =
      blend.id |
      (threshold << THRESHOLD_SHIFT) |
      (brush ? BRUSHED : 0) |
      (isPlainFill(paint) ? FILL : 0) |
      (source ? this.#unitOf(source) << UNIT_SHIFT : 0) |
      (mask ? this.#unitOf(mask) << MASK_UNIT_SHIFT : 0);
    this.definition ??= blend.definition;
    const at = this.stamps.grow(STAMP_WORDS);
    const words = this.stamps.data;
    words[at + STAMP_SIZE] = size;
    words[at + STAMP_MODE] = mode;
    if (brush) words[at + STAMP_SOURCE] = appendBrush(this.brushes, brush, paint, skipX, skipY);
    else if (source) words[at + STAMP_SOURCE] = pair(source.x + skipX, source.y + skipY);
    return at / STAMP_WORDS;
  }
}
