import { assert } from 'chai';
import { PatchError, Patcher } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { runtimeOf } from '../../src/api/patcher.ts';
import { requestDevice } from './device.ts';
import { assertTexels } from './images.ts';
import { Meter } from './meter.ts';

export const USAGE = {
  COPY_SRC: 1,
  COPY_DST: 2,
  TEXTURE_BINDING: 4,
  STORAGE_BINDING: 8,
  RENDER_ATTACHMENT: 16,
};

/** What docs/results.md promises for the float formats. */
export const TOLERANCE = { rgba16float: 2 ** -9, r32float: 1e-5, rgba32float: 1e-5 };

/** Options for the `gpu` or the `cpu` side, whose mask is a twin. */
export const optionsOn = (side, options) =>
  options?.mask ? { ...options, mask: options.mask[side] } : options;

/** A surface and its image in the reference. Each call goes to both. */
export class Twin {
  constructor(gpu, cpu, mips) {
    this.mipFilter = mips?.filter;
    this.gpu = gpu;
    this.cpu = cpu;
  }

  apply(source, options) {
    this.gpu.apply(source.gpu, optionsOn('gpu', options));
    reference.apply(this.cpu, source.cpu, optionsOn('cpu', options));
  }

  applyMany(source, xy, options) {
    this.gpu.applyMany(source.gpu, xy, optionsOn('gpu', options));
    reference.applyMany(this.cpu, source.cpu, xy, optionsOn('cpu', options));
  }

  fill(colour, rect, options) {
    this.gpu.fill(colour, rect, optionsOn('gpu', options));
    reference.fill(this.cpu, colour, rect, optionsOn('cpu', options));
  }

  save(rect) {
    return { gpu: this.gpu.save(rect), cpu: reference.save(this.cpu, rect) };
  }

  restore(saved) {
    this.gpu.restore(saved.gpu);
    reference.restore(this.cpu, saved.cpu);
  }

  paintStrips(strips) {
    const on = (side) =>
      Array.isArray(strips)
        ? strips.map((strip) => ({ ...strip, source: strip.source[side] }))
        : { ...strips, sources: strips.sources.map((source) => source[side]) };
    this.gpu.paintStrips(on('gpu'));
    reference.paintStrips(this.cpu, on('cpu'));
  }

  /** Every level must equal the reference's. */
  async check(tolerance = TOLERANCE[this.cpu.format] ?? 0) {
    const levels =
      this.gpu.mipLevelCount > 1
        ? reference.mips(this.cpu, { filter: this.mipFilter })
        : [this.cpu];
    for (let level = 0; level < this.gpu.mipLevelCount; level++) {
      assertTexels(
        await this.gpu.read({ level }),
        levels[level],
        tolerance,
        `texels of level ${level}`,
      );
    }
  }
}

/** What one test works with: a metered device and a new patcher. */
export class Rig {
  constructor(gpu, device, meter) {
    this.gpu = gpu;
    this.device = device;
    this.meter = meter;
    this.patcher = new Patcher(device);
    /** Where work is split. Shrinking these sends small inputs down the paths of large ones. */
    this.tuning = runtimeOf(this.patcher).tuning;
    this.made = [];
  }

  /** A rig with a patcher of its own, which the test destroys. */
  another() {
    return new Rig(this.gpu, this.device, this.meter);
  }

  surface(image, options) {
    return new Twin(
      this.patcher.createSurface({ ...image, ...options }),
      reference.crop(image),
      options?.mips,
    );
  }

  paged(image, options) {
    const surface = new PagedSurface(this.patcher, { ...image, pageSize: 64, ...options });
    return new Twin(surface, reference.createImage(image), options?.mips);
  }

  source(image) {
    return { gpu: this.patcher.createSource(image), cpu: image };
  }

  /** A texture of the caller's, which lasts until the test ends. */
  texture(descriptor) {
    const texture = this.device.createTexture({ format: 'rgba8unorm', ...descriptor });
    this.made.push(texture);
    return texture;
  }

  /** The bytes that a texture holds now, read without the library. */
  async peek(texture, mipLevel = 0, texelBytes = 4, layer = 0) {
    const [width, height] = [texture.width, texture.height].map((side) =>
      Math.max(1, side >> mipLevel),
    );
    const rowBytes = width * texelBytes;
    const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
    const buffer = this.device.createBuffer({ size: bytesPerRow * height, usage: 9 });
    const encoder = this.device.createCommandEncoder();
    const from = { texture, mipLevel, origin: [0, 0, layer] };
    encoder.copyTextureToBuffer(from, { buffer, bytesPerRow }, [width, height]);
    this.device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(1);
    const padded = new Uint8Array(buffer.getMappedRange());
    const bytes = new Uint8Array(rowBytes * height);
    for (let y = 0; y < height; y++) {
      bytes.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
    }
    buffer.destroy();
    return bytes;
  }
}

/** One device for many tests, so that they share its pipelines. */
export async function openBench(gpu, descriptor, adapterOptions) {
  const device = await requestDevice(gpu, descriptor, adapterOptions);
  const meter = new Meter(device);
  /** Fails on any validation error, and on anything that the patcher leaves behind. */
  async function run(test) {
    const rig = new Rig(gpu, device, meter);
    const before = meter.live.size;
    device.pushErrorScope('validation');
    try {
      await test({ rig, patcher: rig.patcher, device, meter, run });
    } finally {
      rig.patcher.destroy();
      for (const texture of rig.made) texture.destroy();
      const error = await device.popErrorScope();
      if (error) assert.fail(error.message);
    }
    assert.strictEqual(meter.live.size, before, 'resources left after patcher.destroy()');
  }
  return { device, run };
}

function assertRefusal(error, code, words) {
  assert.instanceOf(error, PatchError);
  assert.strictEqual(error.code, code, error.message);
  assert.match(error.message, words);
}

export function refuses(call, code, words = /./) {
  try {
    call();
  } catch (error) {
    return assertRefusal(error, code, words);
  }
  assert.fail(`${call} was not refused`);
}

export const rejects = (promise, code, words = /./) =>
  promise.then(
    () => assert.fail(`expected a rejection with ${code}`),
    (error) => assertRefusal(error, code, words),
  );
