import { checkArea } from '../check/geometry.ts';
import { checkNaming, NAMING_KEYS } from '../check/images.ts';
import { checkAlpha, checkSurface, SURFACE_KEYS } from '../check/surface.ts';
import { checkUses } from '../check/uses.ts';
import {
  fields,
  integer,
  keys,
  noMoreOptions,
  refuse,
  text,
  unlessIndex,
} from '../check/values.ts';
import { checkDevice, checkEncoder, checkTimestamps, checkWrappable } from '../check/webgpu.ts';
import { PatchError } from '../common/errors.ts';
import { isEmpty, type Rect } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import { importTexture, invalidate } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { kernelsFor } from '../encode/prepare.ts';
import { preparePipeline } from '../gpu/pipelines.ts';
import { textureHandle } from '../memory/handles.ts';
import { defineBlend } from '../runtime/define-blend.ts';
import { loadFirstTexels } from '../runtime/first-texels.ts';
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
  SurfaceSettings,
  TexelsFor,
  Use,
  WithFormat,
  WrapOptions,
} from './options.ts';
import { createSource, refuseSource, type Source } from './source.ts';

const WRAP_KEYS = keys('layer', 'alpha', ...NAMING_KEYS);

/** A `Surface` or a `PagedSurface`. */
export type Editable<Data extends Texels = Texels> = EditableOf<Patcher, Data>;
/** What a patch can take its texels from. A surface is read as it was before the call. */
export type Patchable = Source | Editable;
export type Strip = StripOf<Patchable>;
export type StripFrame = StripFrameOf<Patchable>;

/** A texture to edit. Make one with `patcher.createSurface` or `patcher.wrap`. `Data` is what `read` gives. */
export class Surface<Data extends Texels = Texels> extends EditableOf<Patcher, Data> {
  /** The texture to draw with. It is always the same object. */
  readonly texture: GPUTexture;

  /** @internal */
  constructor(patcher: Patcher, state: SurfaceState, components: number, texture: GPUTexture) {
    super(patcher, runtimeOf(patcher), state, components);
    this.texture = texture;
  }

  /**
   * Takes in what was written to `texture` from outside, in a rectangle or anywhere. A preview that shows
   * there is taken in with it, so run a kernel of your own that reads `texture` through `edit`.
   */
  invalidate(rect?: Rect, ...surplus: []): void {
    noMoreOptions('invalidate', surplus);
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
  constructor(device: GPUDevice, ...surplus: []) {
    noMoreOptions('new Patcher', surplus);
    this.device = checkDevice(device);
    this.#runtime = new Runtime(device);
  }

  /** @internal The runtime behind an argument that must be a live patcher. */
  static runtimeOf(patcher: unknown): Runtime {
    if (!(patcher instanceof Patcher)) return refuse('patcher', patcher, 'a Patcher');
    patcher.#runtime.lifetime.check();
    return patcher.#runtime;
  }

  /** Makes a surface from anything that `createSource` takes, or of zeros from a width and a height. */
  createSurface<const Own, const Asked>(
    image: (SurfaceOptions | SourceImage) & WithFormat<Own>,
    options?: SurfaceSettings & WithFormat<Asked>,
    ...surplus: []
  ): Surface<TexelsFor<Own, Asked>> {
    const runtime = runtimeOf(this);
    noMoreOptions('createSurface', surplus);
    refuseSource(image);
    const kind = { known: SURFACE_KEYS, maxSide: runtime.maxSide, label: 'surface' };
    const checked = checkSurface(this.device, image, unlessIndex(options, surplus), kind);
    const { format, label, levels, components } = checked;
    const handle = textureHandle(label, format.name, checked, levels);
    const state = surfaceOn(runtime, handle, format, label);
    loadFirstTexels(runtime, state, checked);
    return new Surface(this, state, components, runtime.allocations.get(handle));
  }

  /** Makes the caller's texture a surface. docs/formats.md lists the usage flags that it needs. */
  wrap(texture: GPUTexture, options?: WrapOptions, ...surplus: []): Surface {
    noMoreOptions('wrap', surplus);
    const runtime = runtimeOf(this);
    const given = fields('options', options, WRAP_KEYS);
    const format = checkAlpha(
      given.alpha,
      checkWrappable(this.device, texture, runtime.maxSide, given.layer),
    );
    const { layer: named = 0 } = given;
    const layer = integer('layer', named, 0, texture.depthOrArrayLayers - 1);
    const { components, label } = checkNaming(given, format.channels, texture.label || 'surface');
    if (surfaceOfTexture(runtime, texture, layer)) {
      const message = `The texture "${label}" is a surface already. Use that surface, or destroy it first.`;
      throw new PatchError('wrong-state', message);
    }
    const state = surfaceOn(runtime, runtime.allocations.import(texture, layer), format, label);
    importTexture(state);
    return new Surface(this, state, components, texture);
  }

  /** Takes a snapshot of texels, an ImageBitmap, a canvas, an image, a video frame or a texture. */
  createSource(image: SourceImage, options?: NamingOptions, ...surplus: []): Source {
    noMoreOptions('createSource', surplus);
    return createSource(runtimeOf(this), image, options);
  }

  /**
   * Adds a blend, from WGSL that has `fn blend(s: vec4f, d: vec4f) -> vec4f`. It is usable at once. If the
   * WGSL does not compile, the promise rejects, and the blend's patches are skipped.
   */
  async defineBlend(name: string, code: string, ...surplus: []): Promise<void> {
    noMoreOptions('defineBlend', surplus);
    return defineBlend(runtimeOf(this), text('name', name), text('code', code));
  }

  /** Compiles the kernels that these uses need, without blocking, so that no later frame stalls on one. */
  async prepare(uses: readonly Use[], ...surplus: []): Promise<void> {
    noMoreOptions('prepare', surplus);
    const { lifetime, tuning, blends } = runtimeOf(this);
    const variants = checkUses(uses, blends).flatMap((use) => kernelsFor(tuning, use));
    await lifetime.wait(
      Promise.all(variants.map((variant) => preparePipeline(this.device, variant))),
    );
  }

  /** Runs all that is recorded. */
  submit(options?: SubmitOptions, ...surplus: []): void {
    noMoreOptions('submit', surplus);
    const runtime = runtimeOf(this);
    const timestamps = checkTimestamps(options);
    runtime.checkNotEncoding('submit');
    runtime.reportCancelled();
    runtime.submit(timestamps);
    runtime.reportCancelled();
  }

  /** Puts all that is recorded into the caller's encoder. Submit that, then call `submitted()`. */
  encode(encoder: GPUCommandEncoder, options?: SubmitOptions, ...surplus: []): void {
    noMoreOptions('encode', surplus);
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
