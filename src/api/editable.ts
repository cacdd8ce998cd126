import { checkArea, checkPositions, coordinate } from '../check/geometry.ts';
import { checkRead } from '../check/reading.ts';
import { checkStrips } from '../check/strips.ts';
import {
  checkColour,
  checkPairing,
  checkPlainInk,
  checkStyle,
  PLACED_KEYS,
  STYLE_KEYS,
} from '../check/style.ts';
import { checkLimit, type Fields, fields, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Format } from '../common/formats.ts';
import { firstTexel, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import { type Patches, place } from '../plan/place.ts';
import { Changes } from '../record/changes.ts';
import { applyMany, fill, paintStrips } from '../record/edits.ts';
import { Picture } from '../record/picture.ts';
import { Preview } from '../record/preview.ts';
import type { Sheet } from '../record/sheet.ts';
import { INNER } from './inner.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  ReadOptions,
  StripFrameOf,
  StripOf,
} from './options.ts';
import type { Patcher } from './patcher.ts';
import { readAll } from './reading.ts';
import { Saved } from './saved.ts';
import { Source } from './source.ts';

/** What a patch can take its texels from. A surface is read as it was before the call. */
export type Patchable = Source | Editable;
export type Strip = StripOf<Patchable>;
export type StripFrame = StripFrameOf<Patchable>;

/** The editing calls of a `Surface` and of a `PagedSurface`. They record; `patcher.submit()` runs them. */
export class Editable {
  readonly patcher: Patcher;
  readonly width: number;
  readonly height: number;
  readonly format: Format;
  readonly components: number;
  readonly mipLevelCount: number;
  readonly label: string;
  readonly #sheet: Sheet;
  readonly #preview: Preview;

  /** @internal */
  constructor(patcher: Patcher, sheet: Sheet, components: number) {
    this.patcher = patcher;
    this.width = sheet.width;
    this.height = sheet.height;
    this.format = sheet.format.name;
    this.components = components;
    this.mipLevelCount = sheet.levels.length;
    this.label = sheet.label;
    this.#sheet = sheet;
    this.#preview = new Preview(sheet);
  }

  apply(source: Patchable, options?: ApplyOptions): void {
    const sheet = this.#sheet.checkWritable();
    const origin = this.#origin(source);
    const given = fields('options', options, PLACED_KEYS);
    // Most calls are this plain, and a frame may have thousands.
    const ink = origin instanceof Picture && checkPlainInk(given, origin, sheet.format);
    if (ink) {
      const x = firstTexel(coordinate('x', given.x));
      const y = firstTexel(coordinate('y', given.y));
      sheet.writeOne({ x, y, width: origin.width, height: origin.height }, ink);
    } else {
      this.#withPatch(origin, given, false, (patches) => this.#sheet.write(patches));
    }
  }

  /** Applies the source at every x, y pair of `xy`, in order. */
  applyMany(source: Patchable, xy: Int32Array | Float32Array, options?: ApplyManyOptions): void {
    const sheet = this.#sheet.checkWritable();
    const origin = this.#origin(source);
    const count = checkPositions(xy).length / 2;
    const style = checkStyle(fields('options', options, STYLE_KEYS), origin, sheet, count);
    if (count === 0 || isEmpty(style.cut)) return;
    const picture = this.#take(origin, style.cut, false);
    try {
      applyMany(sheet, picture, style, xy);
    } finally {
      picture.release();
    }
  }

  /** Sets a rectangle, or the whole surface, to one colour. */
  fill(colour: Colour, rect?: Rect): void {
    const sheet = this.#sheet.checkWritable();
    fill(sheet, checkColour('colour', colour, sheet.format), checkArea('rect', rect, sheet));
  }

  /** Copies a rectangle, or the whole surface, on the GPU. */
  save(rect?: Rect): Saved {
    return new Saved(this[INNER], checkArea('rect', rect, this));
  }

  restore(saved: Saved): void {
    const sheet = this.#sheet.checkWritable();
    if (!(saved instanceof Saved)) refuse('saved', saved, 'what save() returned');
    const cutting = saved[INNER];
    if (cutting.sheet !== sheet) {
      const message = `The rectangle was saved from another surface, "${cutting.sheet.label}". To copy between surfaces, apply one to the other.`;
      throw new PatchError('wrong-owner', message);
    }
    sheet.write(cutting.patches());
  }

  /** Paints raycaster strips. Later ones win. */
  paintStrips(strips: readonly Strip[] | StripFrame): void {
    const sheet = this.#sheet.checkWritable();
    const { columns, sources } = checkStrips(strips);
    const origins = sources.map((source) => this.#origin(source));
    for (const { format } of origins) checkPairing(format, sheet.format);
    const pictures: Picture[] = [];
    try {
      for (const origin of origins) pictures.push(this.#take(origin, whole(origin), false));
      const regions = pictures.map(({ region }) => region);
      paintStrips(
        sheet,
        sheet.format.channels < 4 ? { ...columns, threshold: 0 } : columns,
        regions,
      );
    } finally {
      for (const picture of pictures) picture.release();
    }
  }

  /** Shows a patch in the texture, in place of the last preview. Nothing else ever sees it. */
  preview(source: Patchable, options?: ApplyOptions): void {
    this.#sheet.check();
    const show = (patches: Patches, picture: Picture): void => this.#preview.show(picture, patches);
    const origin = this.#origin(source);
    const given = fields('options', options, PLACED_KEYS);
    if (!this.#withPatch(origin, given, true, show)) this.#preview.close();
  }

  clearPreview(): void {
    this.#sheet.check();
    this.#preview.close();
  }

  /** Submits what is pending, and gives the texels as they are at this call, in tightly packed rows. */
  async read(options?: ReadOptions): Promise<Texels> {
    const sheet = this[INNER];
    sheet.engine.checkNotEncoding('read');
    return readAll(sheet, checkRead(options, sheet.levels));
  }

  /**
   * Calls `listener`, in a microtask, with rectangles that hold every texel that commands, undo or peers
   * have written since. Previews do not count. Returns a function that stops it.
   */
  watch(listener: (rects: Rect[]) => void): () => void {
    if (typeof listener !== 'function') refuse('listener', listener, 'a function');
    const changes = new Changes(this[INNER], listener);
    return () => changes.close();
  }

  /** Commands that are already recorded still run. A wrapped texture stays the caller's. */
  destroy(): void {
    this.#sheet.destroy();
  }

  /** @internal */
  get [INNER](): Sheet {
    return this.#sheet.check();
  }

  /** Checks one patch and hands it to `use`, unless it takes no texel of its source. */
  #withPatch(
    origin: Picture | Sheet,
    given: Fields<keyof ApplyOptions>,
    lasting: boolean,
    use: (patches: Patches, picture: Picture) => void,
  ): boolean {
    const sheet = this.#sheet;
    const x = coordinate('x', given.x);
    const y = coordinate('y', given.y);
    const style = checkStyle(given, origin, sheet);
    if (isEmpty(style.cut)) return false;
    const picture = this.#take(origin, style.cut, lasting);
    try {
      use((visit) => place(picture, style, 0, x, y, sheet, visit), picture);
    } finally {
      picture.release();
    }
    return true;
  }

  #origin(source: unknown): Picture | Sheet {
    if (!(source instanceof Source || source instanceof Editable)) {
      const remedy = 'Make one with patcher.createSource().';
      return refuse('source', source, 'a Source or a surface', remedy);
    }
    const origin = source[INNER];
    if (origin.engine === this.#sheet.engine) return origin;
    const message = `The source "${source.label}" belongs to another Patcher. Create it with this surface's.`;
    throw new PatchError('wrong-owner', message);
  }

  /** The texels to read, to be released. `lasting` ones outlive later changes to a surface. */
  #take(origin: Picture | Sheet, rect: Rect, lasting: boolean): Picture {
    if (origin instanceof Picture) return origin.retain();
    const side = Math.max(rect.width, rect.height);
    checkLimit("The source's longer side", side, origin.engine.maxSide, 'Take less with from.');
    return lasting || origin === this.#sheet
      ? Picture.copy(origin, rect)
      : Picture.view(origin, rect);
  }
}

/** The sheet behind an argument that must be a live surface. */
export function sheetOf(name: string, surface: unknown): Sheet {
  return surface instanceof Editable ? surface[INNER] : refuse(name, surface, 'a surface');
}
