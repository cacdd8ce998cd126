import { FORMATS, type Format } from '../common/formats.ts';
import {
  type BufferHandle,
  type Handle,
  type Subresource,
  type TextureHandle,
  textureHandle,
} from '../memory/handles.ts';
import {
  COPY_DST,
  COPY_SRC,
  RENDER_ATTACHMENT,
  STORAGE_BINDING,
  TEXTURE_BINDING,
} from './texture-usage.ts';
import { BUFFER_USAGE } from './usage.ts';

/** Hears the GPU's answer for a pending handle, and resolves once it has acted on it. */
type OnAnswer = (handle: Handle, refused: boolean) => Promise<void> | undefined;

/** The WebGPU object behind each handle, and the GPU's answers to the requests for their memory. */
export class AllocationTracker {
  /** The pending allocations that were looked up since the caller last cleared this. */
  readonly used = new Set<Handle>();
  /** Those that this made, and has yet to destroy. */
  readonly live = new Set<Handle>();
  readonly #onAnswer: OnAnswer;
  readonly #device: GPUDevice;
  readonly #objects = new WeakMap<Handle, GPUTexture | GPUBuffer>();
  readonly #views = new WeakMap<TextureHandle, GPUTextureView[]>();
  readonly #answers = new Set<Promise<void>>();

  constructor(device: GPUDevice, onAnswer: OnAnswer) {
    this.#onAnswer = onAnswer;
    this.#device = device;
  }

  /** Whether any answer is outstanding. */
  get waiting(): boolean {
    return this.#answers.size > 0;
  }

  /** Resolves when every request so far has its answer. */
  answered(): Promise<unknown> {
    return Promise.all(this.#answers);
  }

  /** A handle for a texture of the caller's, which is never destroyed here. */
  import(texture: GPUTexture, layer = 0): TextureHandle {
    const handle = textureHandle(
      texture.label,
      texture.format as Format,
      texture,
      texture.mipLevelCount,
    );
    handle.external = true;
    handle.layer = layer;
    this.#objects.set(handle, texture);
    return handle;
  }

  /** The object behind a handle. The first call asks the GPU for its memory. */
  get(handle: TextureHandle): GPUTexture;
  get(handle: BufferHandle): GPUBuffer;
  get(handle: Handle): GPUTexture | GPUBuffer;
  get(handle: Handle): GPUTexture | GPUBuffer {
    const object = this.#objects.get(handle) ?? this.#allocate(handle);
    if (handle.pending) this.used.add(handle);
    return object;
  }

  view({ texture, level }: Subresource): GPUTextureView {
    const object = this.get(texture);
    const views = this.#views.get(texture) ?? [];
    this.#views.set(texture, views);
    views[level] ??= object.createView({
      label: texture.label,
      dimension: '2d',
      baseArrayLayer: texture.layer,
      baseMipLevel: level,
      mipLevelCount: 1,
    });
    return views[level];
  }

  destroy(handle: Handle): void {
    if (this.live.delete(handle)) this.#objects.get(handle)?.destroy();
  }

  #allocate(handle: Handle): GPUTexture | GPUBuffer {
    const device = this.#device;
    device.pushErrorScope('out-of-memory');
    const object =
      handle.kind === 'texture'
        ? device.createTexture(descriptorOf(handle))
        : device.createBuffer({
            label: handle.label,
            size: handle.bytes,
            usage: BUFFER_USAGE[handle.kind],
          });
    const answer = device
      .popErrorScope()
      // A rejection means that the device is gone, which is reported elsewhere.
      .catch(() => null)
      .then((error) => this.#onAnswer(handle, error !== null))
      .then(() => void this.#answers.delete(answer));
    handle.pending = true;
    this.#answers.add(answer);
    this.#objects.set(handle, object);
    this.live.add(handle);
    return object;
  }
}

function descriptorOf({
  label,
  format,
  width,
  height,
  levels,
}: TextureHandle): GPUTextureDescriptor {
  const storage = FORMATS[format].storage === format ? STORAGE_BINDING : 0;
  const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING | RENDER_ATTACHMENT | storage;
  return { label, format, size: [width, height], mipLevelCount: levels, usage };
}
