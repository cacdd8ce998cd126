import type { Frame } from '../gpu/frame.ts';
import { type Piece, type Pipeline, pipelineFor, type Variant } from '../gpu/pipelines.ts';
import type { Plane } from '../plan/regions.ts';

/** A dispatch allows 65,535 workgroups a dimension. Longer lists of jobs go in parts of this size. */
export const MAX_JOBS = 2 ** 15;

export type Bindings<Kernel extends Piece> = Record<keyof Kernel['bindings'], GPUBindingResource>;

interface Dispatch {
  readonly pipeline: Pipeline;
  readonly bindGroup: GPUBindGroup;
  readonly x: number;
  readonly y: number;
}
type Transfer = (encoder: GPUCommandEncoder) => void;

/** The four source bindings of sources.wgsl. Slots without a plane get `spare`. */
export function sourceBindings(
  planes: readonly (Plane | undefined)[],
  spare: Plane,
): Record<`source_${0 | 1 | 2 | 3}`, GPUTextureView> {
  const view = (slot: number): GPUTextureView => (planes[slot] ?? spare).view;
  return { source_0: view(0), source_1: view(1), source_2: view(2), source_3: view(3) };
}

/** Dispatches and copies in order, until `finish` puts them into as few passes as the copies allow. */
export class Commands {
  readonly frame: Frame;
  readonly #device: GPUDevice;
  readonly #steps: (Dispatch[] | Transfer)[] = [];

  constructor(device: GPUDevice, frame: Frame) {
    this.#device = device;
    this.frame = frame;
  }

  /** Uploads a struct of integers and vectors of them. */
  struct<Field extends string>(
    layout: { readonly words: number; readonly at: Record<Field, number> },
    values: Record<NoInfer<Field>, number | readonly number[]>,
  ): GPUBufferBinding {
    const words = new Uint32Array(layout.words);
    for (const field in layout.at) {
      const value = values[field];
      if (typeof value === 'number') words[layout.at[field]] = value;
      else words.set(value, layout.at[field]);
    }
    return this.frame.upload(words);
  }

  /** Dispatches `x` by `y` workgroups. */
  dispatch<Kernel extends Piece>(
    kernel: Kernel,
    variant: Variant,
    bindings: Bindings<Kernel> & { srgb?: GPUBindingResource | undefined },
    x: number,
    y = 1,
  ): void {
    const pipeline = pipelineFor(this.#device, kernel, variant);
    const bindGroup = this.#device.createBindGroup({
      label: kernel.name,
      layout: pipeline.layout,
      entries: pipeline.bindings.map(([name, binding]) => ({ binding, resource: bindings[name] })),
    });
    const pass = this.#steps.at(-1);
    if (Array.isArray(pass)) pass.push({ pipeline, bindGroup, x, y });
    else this.#steps.push([{ pipeline, bindGroup, x, y }]);
  }

  /** Dispatches at least `x` by `y` invocations. */
  invoke<Kernel extends Piece>(
    kernel: Kernel,
    variant: Variant,
    bindings: Bindings<Kernel>,
    x: number,
    y = 1,
  ): void {
    const [across, down] = kernel.workgroup;
    this.dispatch(kernel, variant, bindings, Math.ceil(x / across), Math.ceil(y / down));
  }

  transfer(step: Transfer): void {
    this.#steps.push(step);
  }

  finish(encoder: GPUCommandEncoder, timestamps?: GPUComputePassTimestampWrites): void {
    const steps = this.#steps;
    this.frame.flush();
    // Only a pass can write a timestamp, so one must open the work and one must close it.
    if (timestamps && !Array.isArray(steps[0])) steps.unshift([]);
    if (timestamps && !Array.isArray(steps.at(-1))) steps.push([]);

    steps.forEach((step, index) => {
      if (!Array.isArray(step)) {
        step(encoder);
        return;
      }
      const pass = encoder.beginComputePass({
        label: 'texpatch',
        ...(timestamps && timestampsOf(timestamps, index === 0, index === steps.length - 1)),
      });
      for (const { pipeline, bindGroup, x, y } of step) {
        pass.setPipeline(pipeline.pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(x, y);
      }
      pass.end();
    });
  }
}

function timestampsOf(
  { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex }: GPUComputePassTimestampWrites,
  first: boolean,
  last: boolean,
): GPUComputePassDescriptor {
  const indices = {
    ...(first && beginningOfPassWriteIndex !== undefined && { beginningOfPassWriteIndex }),
    ...(last && endOfPassWriteIndex !== undefined && { endOfPassWriteIndex }),
  };
  return Object.keys(indices).length ? { timestampWrites: { querySet, ...indices } } : {};
}
