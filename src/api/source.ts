import {
  type CheckedImage,
  checkImage,
  checkNaming,
  NAMING_KEYS,
  type Naming,
} from '../check/images.ts';
import { fields, noMoreOptions, refuse } from '../check/values.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import type { Format } from '../common/formats.ts';
import type { TexelData } from '../common/texels.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { upload } from '../runtime/upload.ts';
import type { SourceImage } from './options.ts';

function refuseImage(image: unknown): never {
  const expected =
    '{ width, height, data }, an ImageBitmap, a canvas, a video frame or a GPUTexture';
  return refuse('The image', image, expected, 'Decode a file with await loadImage(file).');
}

/** Plain data without a format is in the `usual` one. */
const checkSourceImage = (
  { device, maxSide }: Runtime,
  image: unknown,
  usual?: Format,
): CheckedImage => checkImage(device, image, { maxSide, minSide: 0, usual, blank: refuseImage });

/** @internal */
export function createSource(
  runtime: Runtime,
  image: unknown,
  options: unknown,
  usual?: Format,
): Source {
  const checked = checkSourceImage(runtime, image, usual);
  const { components, label } = checkNaming(checked.plain, checked.format.channels, 'source');
  const naming = checkNaming(fields('options', options, NAMING_KEYS), components, label);
  return new Source(upload(runtime, checked), naming);
}

/** An image to apply: a snapshot on the GPU. Make one with `patcher.createSource`. */
export class Source {
  #texels: SourceTexels;
  #naming: Naming;
  #destroyed = false;

  /** @internal It releases `texels` in the end. */
  constructor(texels: SourceTexels, naming: Naming) {
    this.#texels = texels;
    this.#naming = naming;
  }

  /** @internal The texels of a source, which must be live. */
  static texelsOf(source: Source): SourceTexels {
    source.#texels.recorder.lifetime.check();
    if (source.#destroyed) {
      throw new PatchError(
        'destroyed',
        `The source "${source.label}" was destroyed. Make a new one.`,
      );
    }
    if (source.#texels.lost) throw outOfMemory(`the source "${source.label}" does not exist`);
    return source.#texels;
  }

  get width(): number {
    return this.#texels.width;
  }

  get height(): number {
    return this.#texels.height;
  }

  get format(): Format {
    return this.#texels.format.name;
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
  update(image: SourceImage | TexelData, ...surplus: []): void {
    noMoreOptions('update', surplus);
    const old = texelsOf(this);
    const { width, height } = old;
    const runtime = old.recorder as Runtime;
    const full = ArrayBuffer.isView(image) ? { width, height, data: image } : image;
    const checked = checkSourceImage(runtime, full, this.format);
    const { channels } = checked.format;
    const components = channels === old.format.channels ? this.components : channels;
    const renamed = checkNaming(checked.plain, components, this.label);
    this.#texels = upload(runtime, checked);
    this.#naming = renamed;
    old.release();
  }

  /** Commands that are already recorded still run. */
  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    this.#texels.release();
  }
}

/** @internal */
export const texelsOf = Source.texelsOf;

/** @internal A source has a width and a height, and would pass for the options of a blank surface. */
export function refuseSource(image: unknown): void {
  if (!(image instanceof Source)) return;
  const message = 'The image is a Source. Apply it to a blank surface.';
  throw new PatchError('invalid-argument', message);
}
