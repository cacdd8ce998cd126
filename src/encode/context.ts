import type { Size } from '../common/rect.ts';
import type { Resource } from '../gpu/grants.ts';
import { planeOf, type Resources } from '../gpu/resources.ts';
import { isCore } from '../gpu/usage.ts';
import { Binner } from '../plan/bin.ts';
import type { Plane } from '../plan/regions.ts';
import type { Tuning } from '../plan/tuning.ts';

const ONE_TEXEL: Size = { width: 1, height: 1 };

/** The table of value_fixed.wgsl. */
function srgbTable(): Uint32Array<ArrayBuffer> {
  const light = (byte: number): number => {
    const value = byte / 255;
    return 65535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  };
  return Uint32Array.from({ length: 512 }, (_, i) =>
    i < 256 ? Math.round(light(i)) : Math.max(0, Math.ceil(light(i - 256.5))),
  );
}

/** What encoding keeps from one frame to the next. */
export class Context {
  readonly binner = new Binner();
  readonly tuning: Tuning;
  readonly maxSide: number;
  readonly core: boolean;
  /** What was asked for since the caller last cleared this. */
  readonly uses = new Set<Resource>();
  readonly #resources: Resources;
  #blank: Plane | undefined;
  #srgb: GPUBufferBinding | undefined;

  constructor(resources: Resources, tuning: Tuning) {
    this.#resources = resources;
    this.tuning = tuning;
    this.maxSide = resources.device.limits.maxTextureDimension2D;
    this.core = isCore(resources.device);
  }

  /** For a texture binding that the dispatch never reads. */
  get blank(): Plane {
    if (!this.#blank || !this.#resources.isLive(this.#blank.texture)) {
      this.#blank = planeOf(
        this.#resources.createTexture('texpatch blank', 'rgba8unorm', ONE_TEXEL),
      );
    }
    this.uses.add(this.#blank.texture);
    return this.#blank;
  }

  get srgb(): GPUBufferBinding {
    if (!this.#srgb || !this.#resources.isLive(this.#srgb.buffer)) {
      const table = srgbTable();
      this.#srgb = { buffer: this.#resources.createBuffer('upload', table.byteLength) };
      this.#resources.device.queue.writeBuffer(this.#srgb.buffer, 0, table);
    }
    this.uses.add(this.#srgb.buffer);
    return this.#srgb;
  }
}
