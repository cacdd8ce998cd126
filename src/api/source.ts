import {
  checkData,
  checkNaming,
  checkSize,
  externalSize,
  hasData,
  NAMING_KEYS,
  type Naming,
  refuseImage,
} from '../check/images.ts';
import { type Fields, fields, noMoreOptions, oneOf } from '../check/values.ts';
import { checkReadable, isTexture } from '../check/webgpu.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { isEmpty } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { noTexels, uploadData, uploadImage, uploadTexture } from '../runtime/upload.ts';
import type { SourceImage } from './options.ts';

/** A checked image, which nothing has been done with yet. */
interface Upload {
  readonly format: FormatInfo;
  readonly naming?: Fields<'components' | 'label'>;
  run(): SourceTexels;
}

/** Plain data without a format is in the `usual` one. */
function prepare(runtime: Runtime, image: unknown, usual: Format): Upload {
  if (image instanceof SourceTexels) return { format: image.format, run: () => image.retain() };
  if (isTexture(image)) {
    const format = checkReadable(runtime.device, image, runtime.maxSide);
    return { format, run: () => uploadTexture(runtime, format, image) };
  }
  const external = externalSize(image);
  const plain: Fields<string> = external ? {} : hasData(image) ? image : refuseImage(image);
  const size = checkSize(external ?? plain, runtime.maxSide, 0);
  const { format: name = external ? 'rgba8unorm' : usual } = plain;
  const format = oneOf('format', name, FORMATS);
  const data = external ? undefined : checkData('data', plain.data, size, format);
  const run = (): SourceTexels => {
    if (isEmpty(size)) return noTexels(runtime, format, size);
    if (data) return uploadData(runtime, format, size, data);
    return uploadImage(runtime, size, image as GPUCopyExternalImageSource);
  };
  return { format, naming: plain, run };
}

/** An image to apply: a snapshot on the GPU. Make one with `patcher.createSource`. */
export class Source {
  readonly #runtime: Runtime;
  #texels: SourceTexels;
  #naming: Naming;
  #destroyed = false;

  /** @internal */
  constructor(runtime: Runtime, image: unknown, options: unknown, usual: Format = 'rgba8unorm') {
    const { format, naming, run } = prepare(runtime, image, usual);
    const chosen = checkNaming(naming ?? {}, format.channels, 'source');
    this.#naming = checkNaming(
      fields('options', options, NAMING_KEYS),
      chosen.components,
      chosen.label,
    );
    this.#runtime = runtime;
    this.#texels = run();
  }

  /** @internal The texels of a source, which must be live. */
  static texelsOf(source: Source): SourceTexels {
    source.#runtime.lifetime.check();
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
    const full = ArrayBuffer.isView(image) ? { width, height, data: image } : image;
    const { format, naming, run } = prepare(this.#runtime, full, this.format);
    const components = format.channels === old.format.channels ? this.components : format.channels;
    const renamed = checkNaming(naming ?? {}, components, this.label);
    this.#texels = run();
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
  const message =
    'The image is a Source. Pass what it was made from, or apply it to a blank surface.';
  throw new PatchError('invalid-argument', message);
}
