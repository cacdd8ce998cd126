import { FORMATS, type Format, type StorageFormat } from '../common/formats.ts';
import { MIB, powerOfTwo } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import type { Plane } from '../plan/regions.ts';
import type { Grants, Resource } from './grants.ts';
import { BufferUsage, TextureUsage } from './usage.ts';

const BUFFER_USAGE = {
  upload: BufferUsage.COPY_DST | BufferUsage.STORAGE | BufferUsage.UNIFORM,
  scratch: BufferUsage.COPY_DST | BufferUsage.COPY_SRC | BufferUsage.STORAGE,
  readback: BufferUsage.COPY_DST | BufferUsage.MAP_READ,
} as const;
export type BufferRole = keyof typeof BUFFER_USAGE;

/** Idle resources are destroyed after this many submits, or at once past these totals. */
const IDLE_SUBMITS = 120;
const IDLE_BYTES = 384 * MIB;
const IDLE_COUNT = 256;

interface Idle {
  readonly item: Plane | GPUBuffer;
  readonly bytes: number;
  readonly since: number;
}

const isPlane = (item: Plane | GPUBuffer): item is Plane => 'texture' in item;

export const resourceOf = (item: Plane | GPUBuffer): Resource =>
  isPlane(item) ? item.texture : item;

const bytesOf = (it: Resource): number =>
  'size' in it ? it.size : it.width * it.height * FORMATS[it.format as Format].bytes;

export function planeOf(texture: GPUTexture, level = 0): Plane {
  return {
    texture,
    level,
    view: texture.createView({
      label: `${texture.label} level ${level}`,
      baseMipLevel: level,
      mipLevelCount: 1,
    }),
    width: Math.max(1, texture.width >> level),
    height: Math.max(1, texture.height >> level),
    format: texture.format as StorageFormat,
  };
}

/**
 * Every texture and buffer that a patcher makes. Those that frames borrow and give back are kept for
 * a while, so that a steady frame creates none.
 */
export class Resources {
  readonly device: GPUDevice;
  readonly grants: Grants;
  readonly #live = new Set<Resource>();
  /** Oldest first. */
  readonly #idle: Idle[] = [];
  #idleBytes = 0;
  /** Destroyed as far as their owners know. Oldest first. */
  readonly #doomed = new Set<Resource>();
  #doomedBytes = 0;
  #submits = 0;
  /** While the caller holds an encoder, what is to be destroyed once that is submitted. */
  #held: Set<Resource> | undefined;

  constructor(device: GPUDevice, grants: Grants) {
    this.device = device;
    this.grants = grants;
  }

  createTexture(label: string, format: Format, size: Size, mipLevelCount = 1): GPUTexture {
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } =
      TextureUsage;
    const storage = FORMATS[format].storage === format ? STORAGE_BINDING : 0;
    const descriptor = {
      label,
      format,
      size: [size.width, size.height],
      mipLevelCount,
      usage: COPY_SRC | COPY_DST | TEXTURE_BINDING | RENDER_ATTACHMENT | storage,
    };
    return this.#create(() => this.device.createTexture(descriptor));
  }

  createBuffer(role: BufferRole, size: number): GPUBuffer {
    const usage = BUFFER_USAGE[role];
    return this.#create(() => this.device.createBuffer({ label: `texpatch ${role}`, size, usage }));
  }

  isLive(resource: Resource): boolean {
    return this.#live.has(resource);
  }

  /**
   * Destroys a resource if this patcher made it. One that may yet be refused lasts until its answer,
   * within the idle totals, so that later submits can be made to fall with it.
   */
  destroy(resource: Resource): void {
    if (!this.isLive(resource) || !this.grants.isOpen(resource)) {
      this.#destroyNow(resource);
      return;
    }
    const doomed = this.#doomed;
    if (!doomed.has(resource)) this.#doomedBytes += bytesOf(resource);
    for (const oldest of doomed.add(resource)) {
      if (doomed.size <= IDLE_COUNT && this.#doomedBytes <= IDLE_BYTES) break;
      this.#destroyNow(oldest);
    }
  }

  /** Until `release`, nothing is destroyed: an encoder that is yet to be submitted may name any resource. */
  hold(): void {
    this.#held ??= new Set();
  }

  release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const resource of held) resource.destroy();
  }

  granted(resource: Resource): void {
    if (this.#doomed.has(resource)) this.#destroyNow(resource);
  }

  destroyAll(): void {
    for (const resource of this.#live) this.#destroyNow(resource);
    this.#idle.length = 0;
  }

  destroyIdle(): void {
    while (this.#idle.length > 0) this.#destroyOldest();
  }

  /** A plane of at least this size, and at most twice its area, with any contents. */
  borrowPlane(label: string, format: Format, size: Size): Plane {
    const { width, height } = size;
    const fits = (item: Plane | GPUBuffer): item is Plane =>
      isPlane(item) &&
      item.format === format &&
      item.width >= width &&
      item.height >= height &&
      item.width * item.height <= 2 * width * height;
    return this.#take(fits) ?? planeOf(this.createTexture(`texpatch ${label}`, format, size));
  }

  /** A buffer of at least this size, with any contents. */
  borrowBuffer(role: BufferRole, bytes: number): GPUBuffer {
    const size = powerOfTwo(Math.max(bytes, 64 * 1024));
    const fits = (item: Plane | GPUBuffer): item is GPUBuffer =>
      !isPlane(item) && item.usage === BUFFER_USAGE[role] && item.size === size;
    return this.#take(fits) ?? this.createBuffer(role, size);
  }

  /** Takes back what was borrowed. All work that uses it must have been submitted. */
  giveBack(item: Plane | GPUBuffer): void {
    if (!this.isLive(resourceOf(item))) return;
    const bytes = bytesOf(resourceOf(item));
    this.#idle.push({ item, bytes, since: this.#submits });
    this.#idleBytes += bytes;
    while (this.#idle.length > IDLE_COUNT || this.#idleBytes > Math.max(IDLE_BYTES, bytes)) {
      this.#destroyOldest();
    }
  }

  /** Counts a submit, and destroys what has been idle too long. */
  age(): void {
    this.#submits++;
    while (this.#idle[0]?.since < this.#submits - IDLE_SUBMITS) this.#destroyOldest();
  }

  #create<Made extends Resource>(create: () => Made): Made {
    const resource = this.grants.request(create);
    this.#live.add(resource);
    return resource;
  }

  #take<Item extends Plane | GPUBuffer>(
    fits: (item: Plane | GPUBuffer) => item is Item,
  ): Item | undefined {
    const index = this.#idle.findLastIndex(({ item }) => fits(item));
    return index < 0 ? undefined : (this.#remove(index) as Item);
  }

  #destroyNow(resource: Resource): void {
    if (this.#doomed.delete(resource)) this.#doomedBytes -= bytesOf(resource);
    if (!this.#live.delete(resource)) return;
    if (this.#held) this.#held.add(resource);
    else resource.destroy();
  }

  #destroyOldest(): void {
    this.destroy(resourceOf(this.#remove(0)));
  }

  #remove(index: number): Plane | GPUBuffer {
    const [{ item, bytes }] = this.#idle.splice(index, 1);
    this.#idleBytes -= bytes;
    return item;
  }
}
