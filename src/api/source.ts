import {
  checkData,
  checkImage,
  checkNaming,
  externalSize,
  IMAGE_KEYS,
  NAMING_KEYS,
  type Naming,
} from '../check/images.ts';
import { type Fields, fields, refuse } from '../check/values.ts';
import { checkReadable, isTexture } from '../check/webgpu.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { whole } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import type { Engine } from '../record/engine.ts';
import { Picture } from '../record/picture.ts';
import { sheetOfTexture } from '../record/sheets.ts';
import { uploadData, uploadImage, uploadTexture } from '../record/upload.ts';
import { INNER } from './inner.ts';
import type { SourceImage } from './options.ts';

/** A checked image, which nothing has been done with yet. */
interface Upload {
  readonly format: FormatInfo;
  readonly naming?: Fields<'components' | 'label'>;
  run(): Picture;
}

/** Plain data without a format is in the `usual` one. */
function prepare(engine: Engine, image: unknown, usual: Format): Upload {
  if (image instanceof Picture) return { format: image.format, run: () => image.retain() };
  if (isTexture(image)) {
    const format = checkReadable(image, engine.maxSide);
    // A surface's texture lacks the commands that are still recorded, and may show a preview.
    const sheet = sheetOfTexture(engine, image);
    if (sheet) return { format, run: () => Picture.copy(sheet, whole(sheet)) };
    return { format, run: () => uploadTexture(engine, format, image) };
  }
  const size = externalSize(image, engine.maxSide);
  if (size) {
    const source = image as GPUCopyExternalImageSource;
    return { format: FORMATS.rgba8unorm, run: () => uploadImage(engine, size, source) };
  }
  if (typeof image !== 'object' || image === null || !('width' in image) || INNER in image) {
    const expected =
      '{ width, height, data }, an ImageBitmap, a canvas, a video frame or a GPUTexture';
    return refuse('The image', image, expected, 'Decode a file with await loadImage(file).');
  }
  const naming = fields('The image', image, IMAGE_KEYS);
  const { width, height, format: name = usual } = naming;
  const checked = checkImage({ width, height, format: name }, engine.maxSide);
  const { format } = checked;
  const data = checkData(naming.data, checked, format);
  return { format, naming, run: () => uploadData(engine, format, checked, data) };
}

/** An image to apply: a snapshot on the GPU. Make one with `patcher.createSource`. */
export class Source {
  readonly #engine: Engine;
  #picture: Picture;
  #naming: Naming;
  #destroyed = false;

  /** @internal */
  constructor(engine: Engine, image: unknown, options: unknown) {
    const { format, naming, run } = prepare(engine, image, 'rgba8unorm');
    const chosen = checkNaming(naming ?? {}, format.channels, 'source');
    this.#naming = checkNaming(
      fields('options', options, NAMING_KEYS),
      chosen.components,
      chosen.label,
    );
    this.#engine = engine;
    this.#picture = run();
  }

  get width(): number {
    return this.#picture.width;
  }

  get height(): number {
    return this.#picture.height;
  }

  get format(): Format {
    return this.#picture.format.name;
  }

  get components(): number {
    return this.#naming.components;
  }

  get label(): string {
    return this.#naming.label;
  }

  /**
   * Replaces the texels for the commands that follow. A bare typed array keeps the size and the format;
   * anything that `createSource` takes brings its own.
   */
  update(image: SourceImage | TexelData): void {
    const old = this[INNER];
    const { width, height } = old;
    const full = ArrayBuffer.isView(image) ? { width, height, data: image } : image;
    const { format, naming, run } = prepare(this.#engine, full, this.format);
    const components = format.channels === old.format.channels ? this.components : format.channels;
    const renamed = checkNaming(naming ?? {}, components, this.label);
    this.#picture = run();
    this.#naming = renamed;
    old.release();
  }

  /** Commands that are already recorded still run. */
  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    this.#picture.release();
  }

  /** @internal */
  get [INNER](): Picture {
    this.#engine.lifetime.check();
    if (this.#destroyed) {
      throw new PatchError(
        'destroyed',
        `The source "${this.label}" was destroyed. Make a new one.`,
      );
    }
    if (this.#picture.lost) throw outOfMemory(`the source "${this.label}" does not exist`);
    return this.#picture;
  }
}
