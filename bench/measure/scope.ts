import type { Rect } from 'texpatch';
import type { Image } from 'texpatch/reference';
import type { Tuning } from '../../src/plan/tuning.ts';
import type { Size, SurfaceFeatures } from '../inputs/jobs.ts';
import { backdropRects, backdropTile } from '../inputs/noise.ts';
import type { Rig } from './rig.ts';
import { spy } from './spy.ts';
import { waitFor } from './wait.ts';

type Resource = GPUBuffer | GPUTexture;

/** Every texture here has four bytes a texel. */
const bytesOf = (resource: Resource): number =>
  'size' in resource
    ? resource.size
    : Math.round(4 * resource.width * resource.height * (resource.mipLevelCount > 1 ? 4 / 3 : 1));

/**
 * The device, for the length of one trial. It hands every contender the same kind of surface, counts
 * what the contender makes, and frees all of that at the end.
 */
export class TrialScope {
  readonly adapter: GPUAdapter;
  readonly device: GPUDevice;
  /** Whether batches are to be encoded and dropped, not submitted. */
  readonly dry: boolean;
  /** The values that the tuning sweep is trying. Otherwise empty. */
  readonly tuning: Partial<Tuning>;
  peakBytes = 0;
  pipelines = 0;
  readonly #live = new Set<Resource>();
  readonly #spies: readonly (() => void)[];
  #bytes = 0;
  #counting = true;

  constructor({ adapter, device }: Rig, dry: boolean, tuning: Partial<Tuning> = {}) {
    this.adapter = adapter;
    this.device = device;
    this.dry = dry;
    this.tuning = tuning;
    this.#spies = [
      spy(device, 'createBuffer', (buffer) => this.#track(buffer)),
      spy(device, 'createTexture', (texture) => this.#track(texture)),
      spy(device, 'createComputePipeline', () => this.pipelines++),
    ];
  }

  /** Makes things that are the benchmark's, and not counted against the contender. */
  uncounted<Made>(make: () => Made): Made {
    this.#counting = false;
    try {
      return make();
    } finally {
      this.#counting = true;
    }
  }

  /** A texture of noise, with the usage that `createSurface` gives. Its mips are left to be made. */
  surface({ width, height, mips }: Size & SurfaceFeatures): GPUTexture {
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } =
      GPUTextureUsage;
    const texture = this.uncounted(() =>
      this.device.createTexture({
        label: 'surface',
        format: 'rgba8unorm',
        size: [width, height],
        mipLevelCount: mips ? 32 - Math.clz32(Math.max(width, height)) : 1,
        usage: COPY_SRC | COPY_DST | TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT,
      }),
    );
    if (this.dry) return texture;
    const tile = this.uncounted(() => this.upload(backdropTile()));
    this.submit((encoder) => {
      for (const { x, y, ...size } of backdropRects(width, height)) {
        encoder.copyTextureToTexture({ texture: tile }, { texture, origin: [x, y] }, size);
      }
    });
    return texture;
  }

  upload({ width, height, data }: Image): GPUTexture {
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING } = GPUTextureUsage;
    const size = [width, height];
    const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING;
    const texture = this.device.createTexture({
      label: 'source',
      format: 'rgba8unorm',
      size,
      usage,
    });
    this.device.queue.writeTexture({ texture }, data, { bytesPerRow: 4 * width }, size);
    return texture;
  }

  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder({ label: 'benchmark' });
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /** Gives back what `copy` puts into a buffer. */
  async download(
    size: number,
    copy: (encoder: GPUCommandEncoder, buffer: GPUBuffer) => void,
  ): Promise<ArrayBuffer> {
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = this.uncounted(() =>
      this.device.createBuffer({ label: 'download', size, usage }),
    );
    this.submit((encoder) => copy(encoder, buffer));
    await waitFor(this.device, buffer.mapAsync(GPUMapMode.READ));
    const bytes = buffer.getMappedRange().slice(0);
    buffer.destroy();
    return bytes;
  }

  /** Reads with WebGPU alone, so that the check does not rely on the contender's own read-back. */
  reader(texture: GPUTexture): (rect: Rect, mipLevel: number) => Promise<Uint8Array> {
    return async ({ x, y, width, height }, mipLevel) => {
      const bytesPerRow = Math.ceil(width / 64) * 256;
      const from = { texture, mipLevel, origin: [x, y] };
      const padded = await this.download(bytesPerRow * height, (encoder, buffer) =>
        encoder.copyTextureToBuffer(from, { buffer, bytesPerRow }, [width, height]),
      );
      return new Uint8Array(padded).filter((_, i) => i % bytesPerRow < 4 * width);
    };
  }

  close(): void {
    for (const stop of this.#spies) stop();
    for (const resource of this.#live) resource.destroy();
  }

  #track(resource: Resource): void {
    const bytes = this.#counting ? bytesOf(resource) : 0;
    spy(resource, 'destroy', () => {
      if (this.#live.delete(resource)) this.#bytes -= bytes;
    });
    this.#live.add(resource);
    this.#bytes += bytes;
    this.peakBytes = Math.max(this.peakBytes, this.#bytes);
  }
}
