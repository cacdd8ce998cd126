import { checkArea } from '../check/geometry.ts';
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
import { isEmpty, type Rect, whole } from '../common/rect.ts';
import { toTextureLayout } from '../common/texels.ts';
import { importTexture, invalidate } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { kernelsFor } from '../encode/prepare.ts';
import { Pipelines } from '../gpu/pipelines.ts';
import { writeTexels } from '../gpu/write.ts';
import { textureHandle } from '../memory/handles.ts';
import { levelCount } from '../plan/mips.ts';
import { Runtime } from '../runtime/runtime.ts';
import { surfaceOfTexture, surfaceOn } from '../runtime/surfaces.ts';
import { EditableOf, stateOf } from './editable.ts';
import type {
  NamingOptions,
  SourceImage,
  StripFrameOf,
  StripOf,
  SubmitOptions,
  SurfaceOptions,
  Use,
} from './options.ts';
import { Source } from './source.ts';

export const SURFACE_KEYS = keys(...IMAGE_KEYS, 'mips');

/** A `Surface` or a `PagedSurface`. */
export type Editable = EditableOf<Patcher>;
/** What a patch can take its texels from. A surface is read as it was before the call. */
export type Patchable = Source | Editable;
export type Strip = StripOf<Patchable>;
export type StripFrame = StripFrameOf<Patchable>;

/** A texture to edit. Make one with `patcher.createSurface` or `patcher.wrap`. */
export class Surface extends EditableOf<Patcher> {
  /** The texture to draw with. It is always the same object. */
  readonly texture: GPUTexture;

  /** @internal */
  constructor(patcher: Patcher, state: SurfaceState, components: number, texture: GPUTexture) {
    super(patcher, runtimeOf(patcher), state, components);
    this.texture = texture;
  }

  /** Takes in what was written to `texture` from outside, in a rectangle or anywhere. */
  invalidate(rect?: Rect): void {
    const state = stateOf(this).checkWritable();
    const area = checkArea('rect', rect, state);
    if (!isEmpty(area)) invalidate(state, area);
  }
}

/** Makes surfaces and sources on one device, and runs their commands in the order recorded. */
export class Patcher {
  readonly device: GPUDevice;
  readonly #runtime: Runtime;

  /** Any device will do: no feature or raised limit is needed. */
  constructor(device: GPUDevice) {
    this.device = checkDevice(device);
    this.#runtime = new Runtime(device);
  }

  /** @internal The runtime behind an argument that must be a live patcher. */
  static runtimeOf(patcher: unknown): Runtime {
    if (!(patcher instanceof Patcher)) return refuse('patcher', patcher, 'a Patcher');
    patcher.#runtime.lifetime.check();
    return patcher.#runtime;
  }

  createSurface(options: SurfaceOptions): Surface {
    const runtime = runtimeOf(this);
    const given = fields('options', options, SURFACE_KEYS);
    const image = checkImage(given, runtime.maxSide);
    const { format, data } = image;
    checkCreatable(this.device, format);
    const { components, label } = checkNaming(given, format.channels, 'surface');
    const levels = flag('mips', given.mips) ? levelCount(image) : 1;

    const handle = textureHandle(label, format.name, image, levels);
    const state = surfaceOn(runtime, handle, format, label);
    const texture = runtime.allocations.get(handle);
    if (data) {
      writeTexels(this.device, texture, whole(image), data, (band) =>
        toTextureLayout(band, format),
      );
      importTexture(state);
    }
    return new Surface(this, state, components, texture);
  }

  /** Makes the caller's texture a surface. docs/formats.md lists the usage flags that it needs. */
  wrap(texture: GPUTexture, options?: NamingOptions): Surface {
    const runtime = runtimeOf(this);
    const format = checkWrappable(texture, runtime.maxSide);
    const given = fields('options', options, NAMING_KEYS);
    const { components, label } = checkNaming(given, format.channels, texture.label || 'surface');
    if (surfaceOfTexture(runtime, texture)) {
      const message = `The texture "${label}" is a surface already. Use that surface, or destroy it first.`;
      throw new PatchError('wrong-state', message);
    }
    const state = surfaceOn(runtime, runtime.allocations.import(texture), format, label);
    importTexture(state);
    return new Surface(this, state, components, texture);
  }

  /** Takes a snapshot of texels, an ImageBitmap, a canvas, an image, a video frame or a texture. */
  createSource(image: SourceImage, options?: NamingOptions): Source {
    return new Source(runtimeOf(this), image, options);
  }

  /** Compiles the kernels that these uses need, without blocking, so that no later frame stalls on one. */
  async prepare(uses: readonly Use[]): Promise<void> {
    const { lifetime, tuning } = runtimeOf(this);
    const variants = checkUses(uses).flatMap((use) => kernelsFor(tuning, use));
    const pipelines = Pipelines.of(this.device);
    await lifetime.wait(Promise.all(variants.map((variant) => pipelines.prepare(variant))));
  }

  /** Runs all that is recorded. */
  submit(options?: SubmitOptions): void {
    const runtime = runtimeOf(this);
    const timestamps = checkTimestamps(options);
    runtime.checkNotEncoding('submit');
    runtime.reportCancelled();
    runtime.submit(timestamps);
  }

  /** Puts all that is recorded into the caller's encoder. Submit that, then call `submitted()`. */
  encode(encoder: GPUCommandEncoder, options?: SubmitOptions): void {
    const runtime = runtimeOf(this);
    const [checked, timestamps] = [checkEncoder(encoder), checkTimestamps(options)];
    runtime.reportCancelled();
    runtime.encode(checked, timestamps);
  }

  /** Says that every encoder given to `encode` is on the queue, in order. */
  submitted(): void {
    // A patcher that ended after `encode` waits for this call to free its memory.
    if (!this.#runtime.resources.encoding) this.#runtime.lifetime.check();
    this.#runtime.submitted();
  }

  /** Resolves when the GPU has granted all the memory asked of it so far, and rejects if it refused any. */
  async settled(): Promise<void> {
    const runtime = runtimeOf(this);
    await runtime.answered();
    runtime.reportRefused();
  }

  /** Runs what is recorded, and frees all that the patcher made and nothing that the caller made. */
  destroy(): void {
    this.#runtime.destroy();
  }
}

/** @internal */
export const runtimeOf = Patcher.runtimeOf;
