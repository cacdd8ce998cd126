import type { AdapterInfo } from '../report/results.ts';

export const UNNAMED = 'unnamed';
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i;

/** A failure of the whole run that the user can act on, so its message is all that is shown. */
export class BenchError extends Error {
  readonly code: 'usage' | 'no-adapter' | 'lost';

  constructor(code: BenchError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** A device with the largest textures that its adapter has, and timestamps if it has them. */
export class Rig {
  readonly adapter: GPUAdapter;
  readonly device: GPUDevice;
  #lost: GPUDeviceLostInfo | undefined;

  private constructor(adapter: GPUAdapter, device: GPUDevice) {
    this.adapter = adapter;
    this.device = device;
    device.lost.then((info) => {
      this.#lost = info;
    });
  }

  static async open(gpu: GPU): Promise<Rig> {
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) {
      const message = 'WebGPU found no adapter. Check that a GPU driver is installed and enabled.';
      throw new BenchError('no-adapter', message);
    }
    const device = await adapter.requestDevice({
      label: 'benchmark',
      requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
      requiredLimits: { maxTextureDimension2D: adapter.limits.maxTextureDimension2D },
    });
    return new Rig(adapter, device);
  }

  /** The adapter that `open` gives. */
  static async describe(gpu: GPU): Promise<AdapterInfo> {
    const { info, device } = await Rig.open(gpu);
    device.destroy();
    return info;
  }

  get info(): AdapterInfo {
    const { vendor, architecture, device, description, isFallbackAdapter } = this.adapter.info;
    const name = [...new Set([vendor, architecture, device, description])]
      .filter(Boolean)
      .join(', ');
    return {
      name: name || UNNAMED,
      software: Boolean(isFallbackAdapter) || SOFTWARE.test(name),
      timestamps: this.device.features.has('timestamp-query'),
      maxSide: this.device.limits.maxTextureDimension2D,
    };
  }

  /** A lost device takes calls and does nothing, which would look very fast. */
  checkAlive(): void {
    if (!this.#lost) return;
    const cause = this.#lost.message.trim().replace(/\.$/, '') || this.#lost.reason;
    throw new BenchError('lost', `The GPU device was lost (${cause}). Try a smaller surface.`);
  }
}
