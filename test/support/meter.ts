const BYTES = { r8unorm: 1, rg8unorm: 2, rgba16float: 8, rgba32float: 16 };

function after(object, method, listener) {
  const original = object[method].bind(object);
  object[method] = (...args) => {
    const result = original(...args);
    listener(result, ...args);
    return result;
  };
}

/** Counts what is done with a device, from outside the library. */
export class Meter {
  /** Each texture and buffer that is not destroyed, with its bytes. */
  live = new Map();
  peakBytes = 0;
  #counts = {
    created: 0,
    pipelines: 0,
    dispatches: 0,
    workgroups: 0,
    copies: 0,
    uploaded: 0,
    submits: 0,
  };
  /** Inside `during`, the compute passes so far. */
  passes;

  constructor(device) {
    const counts = this.#counts;
    const track = (resource, bytes) => {
      counts.created++;
      this.live.set(resource, bytes);
      this.peakBytes = Math.max(this.peakBytes, this.bytes);
      after(resource, 'destroy', () => this.live.delete(resource));
    };
    after(device, 'createBuffer', (buffer) => track(buffer, buffer.size));
    after(device, 'createTexture', (texture) => {
      const { width, height, format, mipLevelCount } = texture;
      track(texture, width * height * (BYTES[format] ?? 4) * (mipLevelCount > 1 ? 4 / 3 : 1));
    });
    after(device, 'createComputePipeline', () => counts.pipelines++);
    after(device.queue, 'submit', () => counts.submits++);
    after(device.queue, 'writeBuffer', (_, _buffer, _at, data, _from, length = data.length) => {
      counts.uploaded += length * data.BYTES_PER_ELEMENT;
    });
    after(device.queue, 'writeTexture', (_, _to, data) => {
      counts.uploaded += data.byteLength;
    });
    after(device, 'createCommandEncoder', (encoder) => {
      for (const copy of ['copyTextureToTexture', 'copyBufferToTexture', 'copyTextureToBuffer']) {
        after(encoder, copy, () => counts.copies++);
      }
      after(encoder, 'beginComputePass', (pass, descriptor) => {
        const entry = { timestamps: descriptor?.timestampWrites, kernels: [] };
        let label;
        this.passes?.push(entry);
        after(pass, 'setPipeline', (_, pipeline) => {
          label = pipeline.label;
        });
        after(pass, 'dispatchWorkgroups', (_, x, y = 1, z = 1) => {
          counts.dispatches++;
          counts.workgroups += x * y * z;
          entry.kernels.push(label);
        });
      });
    });
  }

  get bytes() {
    let sum = 0;
    for (const bytes of this.live.values()) sum += bytes;
    return sum;
  }

  /** How much each count grows during `work`, its passes, and the label of each dispatch's pipeline. */
  during(work) {
    const before = { ...this.#counts };
    const passes = [];
    this.passes = passes;
    work();
    this.passes = undefined;
    const counts = Object.entries(this.#counts).map(([name, count]) => [
      name,
      count - before[name],
    ]);
    return { ...Object.fromEntries(counts), passes, kernels: passes.flatMap((it) => it.kernels) };
  }
}
