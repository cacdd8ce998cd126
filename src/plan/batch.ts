import { BLENDS } from '../common/blends.ts';
import { pair } from '../common/numbers.ts';
import { firstTexel, type Size } from '../common/rect.ts';
import { patches, sources, styles } from '../common/wgsl.generated.ts';
import { type Mapping, writeMapping } from './mapping.ts';
import type { SaveTilesOp } from './ops.ts';
import type { Plane, Region } from './regions.ts';
import { Bounds, TILE, TILE_SHIFT } from './tiles.ts';
import type { Tuning } from './tuning.ts';
import { costOf, type Needs, readsTarget } from './variants.ts';
import { Words } from './words.ts';

const { Patch, Stamp } = patches.structs;
const { SLOT_SHIFT, THRESHOLD_SHIFT, BRUSHED, FILL } = patches.constants;
/** Depth is counted in cells of 256² texels. */
const CELL_SHIFT = 8;

export interface Brush {
  /** The fill colour or the tint, in the kernels' texel units. */
  readonly colour: readonly number[];
  /** In the kernels' wide units. */
  readonly opacity: number;
  readonly flags: number;
  /** With a mapping: the size, before any halving, of the texels that it shows. */
  readonly mapped?: { readonly mapping: Mapping; readonly extent: Size } | undefined;
}

/** What a patch paints with. Without a source it is a fill of the brush's colour. */
export interface Ink {
  readonly source: Region | undefined;
  readonly blend: number;
  readonly threshold: number;
  readonly brush: Brush | undefined;
}

export const copyOf = (source: Region): Ink => ({
  source,
  blend: BLENDS.replace,
  threshold: 0,
  brush: undefined,
});

/** The ink of a fill. The colour is in the kernels' texel units. */
export const solid = (colour: readonly number[]): Ink => ({
  source: undefined,
  blend: BLENDS.replace,
  threshold: 0,
  brush: { colour, opacity: 0, flags: 0 },
});

export const ZEROS: Ink = solid([0, 0, 0, 0]);

/** The most tiles that a patch of this size can touch on the target. */
export function tilesAtMost(patch: Size, target: Size): number {
  const along = (size: number, room: number): number =>
    Math.min(Math.ceil((size - 1) / TILE) + 1, Math.ceil(room / TILE));
  return along(patch.width, target.width) * along(patch.height, target.height);
}

/** No patch from this far reaches a surface. */
const FAR = 2 ** 30;
const near = (coordinate: number): number =>
  Math.abs(coordinate) < FAR ? firstTexel(coordinate) | 0 : FAR;

const floatBits = new Uint32Array(1);
const floatValue = new Float32Array(floatBits.buffer);
function bitsOf(value: number): number {
  floatValue[0] = value;
  return floatBits[0];
}

/** Patches for one target that need nothing run between them, packed as patches.wgsl reads them. */
export class Batch {
  readonly kind = 'patches';
  readonly patches = new Words();
  readonly stamps = new Words();
  readonly brushes = new Words();
  readonly sources: Plane[] = [];
  readonly bounds = new Bounds();
  target: Plane;
  /** Its place in the schedule. */
  position = 0;
  /** At least the number of (patch, tile) pairs, and so the length of all the tiles' lists. */
  entries = 0;
  /** How many patches hide all that is below them. */
  hiding = 0;
  needs: Needs = 0;
  /** Copies of the target's tiles as they are just before this batch, if undo has made any. */
  undoCopies: SaveTilesOp | undefined;
  readonly #tuning: Tuning;
  /** The needs of the newest patches, and the entries since those last changed. */
  #runNeeds: Needs = 0;
  #runEntries = 0;
  /** By cell, the patches that start in it. A tile's list comes from the few cells at and before it. */
  #depths = new Uint32Array(0);
  #cellColumns = 0;
  #deepest = 0;

  constructor(target: Plane, tuning: Tuning) {
    this.target = target;
    this.#tuning = tuning;
  }

  get count(): number {
    return this.patches.length / Patch.words;
  }

  /** Empties the batch for another use, and keeps its memory. */
  reset(target: Plane, position: number, undoCopies: SaveTilesOp | undefined): this {
    this.target = target;
    this.position = position;
    this.undoCopies = undoCopies;
    this.patches.length = this.stamps.length = this.brushes.length = this.sources.length = 0;
    this.entries = this.hiding = this.needs = this.#runNeeds = this.#runEntries = this.#deepest = 0;
    this.bounds.clear();
    this.#cellColumns = (target.width >> CELL_SHIFT) + 1;
    const cells = this.#cellColumns * ((target.height >> CELL_SHIFT) + 1);
    if (this.#depths.length < cells) this.#depths = new Uint32Array(cells);
    else this.#depths.fill(0, 0, cells);
    return this;
  }

  canRead(source: Plane): boolean {
    return this.sources.length < sources.constants.SLOTS || this.sources.includes(source);
  }

  /** Whether so many more patches keep the batch within its bounds, and cost no more here than apart. */
  hasRoom(needs: Needs, patches: number, entries: number): boolean {
    const { batchPatches, batchEntries, depth, runEntries } = this.#tuning;
    const joined = this.needs | needs;
    const cost = costOf(joined);
    if ((this.count + patches) * cost > batchPatches || this.#deepest * cost >= depth) return false;
    if ((this.entries + entries) * cost > batchEntries) return false;
    if (!readsTarget(joined)) return true;
    // No long run is made to share a slower kernel: neither the one so far, nor the one that these join.
    const continues = needs === this.#runNeeds;
    if (joined !== needs && entries + (continues ? this.#runEntries : 0) >= runEntries)
      return false;
    return joined === this.needs || this.entries < runEntries;
  }

  /**
   * Adds a patch that is already clipped to the target. `skipX, skipY` are the source texels that
   * clipping took off its left and top or, for a mapped ink, its corner in the mapping's coordinates.
   */
  add(
    ink: Ink,
    needs: Needs,
    x: number,
    y: number,
    width: number,
    height: number,
    skipX: number,
    skipY: number,
  ): void {
    const stamp = this.#addStamp(ink, width, height, skipX, skipY, 1);
    const at = this.patches.grow(Patch.words);
    this.patches.data[at + Patch.at.corner] = pair(x, y);
    this.patches.data[at + Patch.at.stamp] = stamp;
    this.bounds.add(x, y, x + width, y + height);
    const depth = ++this.#depths[(y >> CELL_SHIFT) * this.#cellColumns + (x >> CELL_SHIFT)];
    if (depth > this.#deepest) this.#deepest = depth;
    const columns = ((x + width - 1) >> TILE_SHIFT) - (x >> TILE_SHIFT) + 1;
    this.#addEntries(needs, columns * (((y + height - 1) >> TILE_SHIFT) - (y >> TILE_SHIFT) + 1));
  }

  /**
   * Adds an unmapped source at the positions of `xy`, moved by `shiftX, shiftY`, until a cell is full.
   * Returns how many positions it took. The kernels clip.
   */
  addMany(
    ink: Ink & { source: Region },
    needs: Needs,
    xy: Int32Array | Float32Array,
    shiftX: number,
    shiftY: number,
  ): number {
    const { width, height } = ink.source;
    const { width: right, height: bottom } = this.target;
    const stamp = this.stamps.length / Stamp.words;
    const start = this.patches.grow((xy.length / 2) * Patch.words);
    const words = this.patches.data;
    const { corner: cornerAt, stamp: stampAt } = Patch.at;
    const stride = Patch.words;
    // All in 32-bit integers. A sum that overflows lands far off the other side.
    const [leftmost, topmost] = [(1 - width) | 0, (1 - height) | 0];
    const [length, dx, dy] = [xy.length | 0, shiftX | 0, shiftY | 0];
    const whole = xy instanceof Int32Array;
    const [depths, cellColumns] = [this.#depths, this.#cellColumns | 0];
    const full = Math.ceil(this.#tuning.depth / costOf(this.needs | needs)) | 0;
    let deepest = this.#deepest | 0;
    let at = start | 0;
    let minX = right | 0;
    let minY = bottom | 0;
    let maxX = leftmost;
    let maxY = topmost;
    let i = 0;

    for (; i < length && deepest < full; i += 2) {
      const x = ((whole ? xy[i] : near(xy[i])) + dx) | 0;
      const y = ((whole ? xy[i + 1] : near(xy[i + 1])) + dy) | 0;
      if (x >= right || y >= bottom || x < leftmost || y < topmost) continue;
      words[at + cornerAt] = pair(x, y);
      words[at + stampAt] = stamp;
      at += stride;
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
      const cell = (Math.max(y, 0) >> CELL_SHIFT) * cellColumns + (Math.max(x, 0) >> CELL_SHIFT);
      const depth = ++depths[cell] | 0;
      if (depth > deepest) deepest = depth;
    }

    this.patches.length = at;
    const count = (at - start) / stride;
    if (count === 0) return i / 2;
    this.#deepest = deepest;
    this.#addStamp(ink, width, height, 0, 0, count);
    this.#addEntries(needs, count * tilesAtMost(ink.source, this.target));
    this.bounds.add(
      Math.max(minX, 0),
      Math.max(minY, 0),
      Math.min(maxX + width, right),
      Math.min(maxY + height, bottom),
    );
    return i / 2;
  }

  /** If the batch is one plain copy: the texels that land on its bounds. */
  loneCopy(): Region | undefined {
    if (this.count !== 1 || this.hiding !== 1 || this.sources.length === 0) return undefined;
    const corner = this.patches.data[Patch.at.corner];
    const sourceAt = this.stamps.data[Stamp.at.source];
    const { x, y, width, height } = this.bounds.rect();
    return {
      plane: this.sources[0],
      x: (sourceAt & 0xffff) + x - ((corner << 16) >> 16),
      y: (sourceAt >>> 16) + y - (corner >> 16),
      width,
      height,
    };
  }

  #addEntries(needs: Needs, entries: number): void {
    this.needs |= needs;
    this.entries += entries;
    this.#runEntries = entries + (needs === this.#runNeeds ? this.#runEntries : 0);
    this.#runNeeds = needs;
  }

  #addStamp(
    { source, blend, threshold, brush }: Ink,
    width: number,
    height: number,
    skipX: number,
    skipY: number,
    uses: number,
  ): number {
    let mode = blend | (threshold << THRESHOLD_SHIFT) | (brush ? BRUSHED : 0) | (source ? 0 : FILL);
    if (source) {
      const slot = this.sources.indexOf(source.plane);
      mode |= (slot < 0 ? this.sources.push(source.plane) - 1 : slot) << SLOT_SHIFT;
    }
    if (!source || (!brush && blend === BLENDS.replace)) this.hiding += uses;

    const at = this.stamps.grow(Stamp.words);
    const words = this.stamps.data;
    words[at + Stamp.at.size] = pair(width, height);
    words[at + Stamp.at.source] = brush
      ? this.#addBrush(brush, source, skipX, skipY)
      : cornerOf(source, skipX, skipY);
    words[at + Stamp.at.mode] = mode;
    return at / Stamp.words;
  }

  #addBrush(brush: Brush, source: Region | undefined, x: number, y: number): number {
    const { at: field, words: stride } = styles.structs.Brush;
    const { colour, opacity, flags, mapped } = brush;
    const at = this.brushes.grow(stride);
    const words = this.brushes.data;
    for (let i = 0; i < 4; i++) words[at + field.colour + i] = bitsOf(colour[i]);
    words[at + field.opacity] = bitsOf(opacity);
    words[at + field.flags] = flags;
    words[at + field.source_at] = mapped ? cornerOf(source, 0, 0) : cornerOf(source, x, y);
    if (mapped && source) {
      writeMapping(mapped.mapping, x, y, words, field, at);
      words[at + field.extent] = pair(mapped.extent.width, mapped.extent.height);
      words[at + field.last] = pair(source.width - 1, source.height - 1);
    }
    return at / stride;
  }
}

const cornerOf = (source: Region | undefined, skipX: number, skipY: number): number =>
  source ? pair(source.x + skipX, source.y + skipY) : 0;
