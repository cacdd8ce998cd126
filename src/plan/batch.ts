import { BLENDS } from '../common/blends.ts';
import { pair } from '../common/numbers.ts';
import { firstTexel, type Size } from '../common/rect.ts';
import { paintBrush, patches, sources } from '../common/wgsl.generated.ts';
import { type Mapping, writeMapping } from './mapping.ts';
import type { Plane, Region } from './regions.ts';
import { Bounds, TILE, TILE_SHIFT } from './tiles.ts';
import { Words } from './words.ts';

const { Patch, Stamp, Brush: BrushLayout } = patches.structs;
const { SLOT_SHIFT, THRESHOLD_SHIFT, NO_BRUSH, SOLID } = patches.constants;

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
  readsTarget = false;
  usesBrushes = false;

  constructor(target: Plane) {
    this.target = target;
  }

  get count(): number {
    return this.patches.length / Patch.words;
  }

  /** Empties the batch for another use, and keeps its memory. */
  reset(target: Plane, position: number): this {
    this.target = target;
    this.position = position;
    this.patches.length = this.stamps.length = this.brushes.length = this.sources.length = 0;
    this.entries = this.hiding = 0;
    this.readsTarget = this.usesBrushes = false;
    this.bounds.clear();
    return this;
  }

  canRead(source: Plane): boolean {
    return this.sources.length < sources.constants.SLOTS || this.sources.includes(source);
  }

  /**
   * Adds a patch that is already clipped to the target. `skipX, skipY` are the source texels that
   * clipping took off its left and top or, for a mapped ink, its corner in the mapping's coordinates.
   */
  add(
    ink: Ink,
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
    this.entries +=
      (((x + width - 1) >> TILE_SHIFT) - (x >> TILE_SHIFT) + 1) *
      (((y + height - 1) >> TILE_SHIFT) - (y >> TILE_SHIFT) + 1);
  }

  /** Adds an unmapped source at every position of `xy`, moved by `shiftX, shiftY`. The kernels clip. */
  addMany(
    ink: Ink & { source: Region },
    xy: Int32Array | Float32Array,
    shiftX: number,
    shiftY: number,
  ): void {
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
    let at = start | 0;
    let minX = right | 0;
    let minY = bottom | 0;
    let maxX = leftmost;
    let maxY = topmost;

    for (let i = 0; i < length; i += 2) {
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
    }

    this.patches.length = at;
    const count = (at - start) / stride;
    if (count === 0) return;
    this.#addStamp(ink, width, height, 0, 0, count);
    this.entries += count * tilesAtMost(ink.source, this.target);
    this.bounds.add(
      Math.max(minX, 0),
      Math.max(minY, 0),
      Math.min(maxX + width, right),
      Math.min(maxY + height, bottom),
    );
  }

  /** If the batch is one plain copy: the texels that land on its bounds. */
  loneCopy(): Region | undefined {
    if (this.count !== 1 || this.hiding !== 1) return undefined;
    const corner = this.patches.data[Patch.at.corner];
    const sourceAt = this.stamps.data[Stamp.at.source_at];
    const { x, y, width, height } = this.bounds.rect();
    return {
      plane: this.sources[0],
      x: (sourceAt & 0xffff) + x - ((corner << 16) >> 16),
      y: (sourceAt >>> 16) + y - (corner >> 16),
      width,
      height,
    };
  }

  #addStamp(
    { source, blend, threshold, brush }: Ink,
    width: number,
    height: number,
    skipX: number,
    skipY: number,
    uses: number,
  ): number {
    let slot: number = SOLID;
    let sourceAt = 0;
    if (source) {
      slot = this.sources.indexOf(source.plane);
      if (slot < 0) slot = this.sources.push(source.plane) - 1;
      sourceAt = brush?.mapped
        ? pair(source.x, source.y)
        : pair(source.x + skipX, source.y + skipY);
      if (brush) this.readsTarget = this.usesBrushes = true;
      else if (blend === BLENDS.replace) this.hiding += uses;
      else if (blend !== BLENDS.cutout) this.readsTarget = true;
    }

    const brushIndex = brush ? this.#addBrush(brush, source, skipX, skipY) : NO_BRUSH;
    const at = this.stamps.grow(Stamp.words);
    const words = this.stamps.data;
    words[at + Stamp.at.size] = pair(width, height);
    words[at + Stamp.at.source_at] = sourceAt;
    words[at + Stamp.at.mode] = blend | (slot << SLOT_SHIFT) | (threshold << THRESHOLD_SHIFT);
    words[at + Stamp.at.brush] = brushIndex;
    return at / Stamp.words;
  }

  #addBrush(brush: Brush, source: Region | undefined, x: number, y: number): number {
    const { at: field, words: stride } = BrushLayout;
    const { colour, opacity, flags, mapped } = brush;
    const at = this.brushes.grow(stride);
    const words = this.brushes.data;
    for (let i = 0; i < 4; i++) words[at + field.colour + i] = bitsOf(colour[i]);
    words[at + field.opacity] = bitsOf(opacity);
    words[at + field.flags] = flags | (mapped ? paintBrush.constants.MAPPED : 0);
    if (mapped && source) {
      writeMapping(mapped.mapping, x, y, words, field, at);
      words[at + field.extent] = pair(mapped.extent.width, mapped.extent.height);
      words[at + field.last] = pair(source.width - 1, source.height - 1);
    }
    return at / stride;
  }
}
