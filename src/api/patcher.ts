import { checkImage, checkNaming, IMAGE_KEYS, NAMING_KEYS } from '../check/images.ts';
import { checkUses } from '../check/uses.ts';
import { fields, flag, keys, refuse } from '../check/values.ts';
import {
  checkCreatable,
  checkDevice,
  checkEncoder,
  checkTimestamps,
  checkWrappable,
} from '../check/webgpu.ts';
import { PatchError } from '../common/errors.ts';
import { whole } from '../common/rect.ts';
import { toTextureLayout } from '../common/texels.ts';
import { kernelsFor } from '../encode/prepare.ts';
import { Pipelines } from '../gpu/pipelines.ts';
import { writeTexels } from '../gpu/write.ts';
import { levelCount } from '../plan/mips.ts';
import { Engine } from '../record/engine.ts';
import { sheetOfTexture, sheetOn } from '../record/sheets.ts';
import { INNER } from './inner.ts';
import type { NamingOptions, SourceImage, SubmitOptions, SurfaceOptions, Use } from './options.ts';
import { Source } from './source.ts';
import { Surface } from './surface.ts';

export const SURFACE_KEYS = keys(...IMAGE_KEYS, 'mips');

/** Makes surfaces and sources on one device, and runs their commands in the order recorded. */
export class Patcher {
  readonly device: GPUDevice;
  readonly #engine: Engine;

  /** Any device will do: no feature or raised limit is needed. */
  constructor(device: GPUDevice) {
    this.device = checkDevice(device);
    this.#engine = new Engine(device);
  }

  createSurface(options: SurfaceOptions): Surface {
    const engine = this[INNER];
    const given = fields('options', options, SURFACE_KEYS);
    const image = checkImage(given, engine.maxSide);
    const { format, data } = image;
    checkCreatable(this.device, format);
    const { components, label } = checkNaming(given, format.channels, 'surface');
    const levels = flag('mips', given.mips) ? levelCount(image) : 1;

    const texture = engine.resources.createTexture(label, format.name, image, levels);
    const sheet = sheetOn(engine, texture, format, label);
    if (data) {
      writeTexels(this.device, texture, whole(image), data, (band) =>
        toTextureLayout(band, format),
      );
      sheet.adopt();
    }
    return new Surface(this, sheet, components, texture);
  }

  /** Makes the caller's texture a surface. docs/formats.md lists the usage flags that it needs. */
  wrap(texture: GPUTexture, options?: NamingOptions): Surface {
    const engine = this[INNER];
    const format = checkWrappable(texture, engine.maxSide);
    const given = fields('options', options, NAMING_KEYS);
    const { components, label } = checkNaming(given, format.channels, texture.label || 'surface');
    if (sheetOfTexture(engine, texture)) {
      const message = `The texture "${label}" is a surface already. Use that surface, or destroy it first.`;
      throw new PatchError('wrong-state', message);
    }
    const sheet = sheetOn(engine, texture, format, label);
    sheet.adopt();
    return new Surface(this, sheet, components, texture);
  }

  /** Takes a snapshot of texels, an ImageBitmap, a canvas, an image, a video frame or a texture. */
  createSource(image: SourceImage, options?: NamingOptions): Source {
    return new Source(this[INNER], image, options);
  }

  /** Compiles the kernels that these uses need, without blocking, so that no later frame stalls on one. */
  async prepare(uses: readonly Use[]): Promise<void> {
    const { lifetime, tuning } = this[INNER];
    const variants = checkUses(uses).flatMap((use) => kernelsFor(tuning, use));
    const pipelines = Pipelines.of(this.device);
    await lifetime.wait(Promise.all(variants.map((variant) => pipelines.prepare(variant))));
  }

  /** Runs all that is recorded. */
  submit(options?: SubmitOptions): void {
    const engine = this[INNER];
    const timestamps = checkTimestamps(options);
    engine.checkNotEncoding('submit');
    engine.memory.reportCancelled();
    engine.submit(timestamps);
  }

  /** Puts all that is recorded into the caller's encoder. Submit that, then call `submitted()`. */
  encode(encoder: GPUCommandEncoder, options?: SubmitOptions): void {
    const engine = this[INNER];
    const [checked, timestamps] = [checkEncoder(encoder), checkTimestamps(options)];
    engine.memory.reportCancelled();
    engine.encode(checked, timestamps);
  }

  /** Says that every encoder given to `encode` is on the queue, in order. */
  submitted(): void {
    // A patcher that ended after `encode` waits for this call to free its memory.
    if (!this.#engine.encoding) this.#engine.lifetime.check();
    this.#engine.submitted();
  }

  /** Resolves when the GPU has granted all the memory asked of it so far, and rejects if it refused any. */
  async settled(): Promise<void> {
    const engine = this[INNER];
    await engine.lifetime.wait(engine.grants.answered());
    engine.memory.reportRefused();
  }

  /** Runs what is recorded, and frees all that the patcher made and nothing that the caller made. */
  destroy(): void {
    this.#engine.destroy();
  }

  /** @internal */
  get [INNER](): Engine {
    this.#engine.lifetime.check();
    return this.#engine;
  }
}

/** The engine behind an argument that must be a live patcher. */
export function engineOf(patcher: unknown): Engine {
  return patcher instanceof Patcher ? patcher[INNER] : refuse('patcher', patcher, 'a Patcher');
}
