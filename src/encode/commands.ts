import type { BindingsOf, Piece } from '../common/piece.ts';
import type { Size } from '../common/rect.ts';
import { idle } from '../common/wgsl.generated.ts';
import type { AllocationTracker } from '../gpu/allocations.ts';
import type { Frame } from '../gpu/frame.ts';
import { type Pipeline, pipelineOf, type Variant } from '../gpu/pipelines.ts';
import { srgbTable } from '../gpu/srgb.ts';
import type { Subresource } from '../memory/handles.ts';
import type { Binner } from '../plan/bin.ts';
import type { Tuning } from '../plan/tuning.ts';

/** A dispatch allows 65,535 workgroups a dimension. Longer lists of jobs go in parts of this size. */
export const MAX_JOBS = 2 ** 15;

export type Bindings<Kernel extends Piece> = Record<
  BindingsOf<Kernel>,
  GPUBufferBinding | Subresource
>;

/** What encoding keeps from one frame to the next. */
export interface EncodeContext {
  readonly device: GPUDevice;
  readonly allocations: AllocationTracker;
  readonly binner: Binner;
  readonly tuning: Tuning;
  readonly maxSide: number;
}

type Workgroups = readonly [x: number, y?: number, z?: number];
type Dispatch = (pass: GPUComputePassEncoder) => void;
type Transfer = (encoder: GPUCommandEncoder) => void;

/** A compute pass, or what has to stand between two. */
type Step = Dispatch[] | Transfer;

/** Steps that can go in a command buffer of their own. */
export type Part = (encoder: GPUCommandEncoder) => void;

/** Dispatches and copies in order, until `finish` puts them into as few passes as the copies allow. */
export class Commands {
  readonly frame: Frame;
  readonly context: EncodeContext;
  readonly #parts: Step[][] = [[]];
  readonly #partCost: number;
  #cost = 0;
  #srgb: GPUBufferBinding | undefined;

  /** A part ends once its work costs as much as `partCost` plain entries. */
  constructor(context: EncodeContext, frame: Frame, partCost = Infinity) {
    this.context = context;
    this.#partCost = partCost;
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

  /** The four bindings of sources.wgsl. A texture unit that the kernel will not read gets any texture. */
  sources(
    units: readonly (Subresource | undefined)[],
  ): Record<`source_${0 | 1 | 2 | 3}`, Subresource> {
    const spare = units.find(Boolean) ?? this.frame.texture('rgba8unorm', { width: 1, height: 1 });
    const [source_0 = spare, source_1 = spare, source_2 = spare, source_3 = spare] = units;
    return { source_0, source_1, source_2, source_3 };
  }

  dispatch<Kernel extends Piece>(
    variant: Variant<Kernel>,
    bindings: Bindings<Kernel>,
    ...workgroups: Workgroups
  ): void {
    this.#add(pipelineOf(this.context.device, variant), bindings, workgroups);
  }

  /** Dispatches a kernel of columns over `count` areas of this size. */
  cover<Kernel extends Piece>(
    variant: Variant<Kernel>,
    bindings: Bindings<Kernel>,
    size: Size,
    count = 1,
  ): void {
    // The block is that of the pipeline which runs. It may be the variant's fallback.
    const pipeline = pipelineOf(this.context.device, variant);
    const [width, height = 1] = pipeline.block;
    this.#add(pipeline, bindings, [
      Math.ceil(size.width / width),
      Math.ceil(size.height / height),
      count,
    ]);
  }

  /** Dispatches at least so many invocations of a kernel that has one variant. */
  invoke<Kernel extends Piece>(
    kernel: Kernel,
    bindings: Bindings<Kernel>,
    width: number,
    height = 1,
  ): void {
    this.cover({ kernel }, bindings, { width, height });
  }

  transfer(step: Transfer): void {
    this.#steps.push(step);
  }

  /** Comes before work of this cost, in plain entries, and ends the part if that would be too long. */
  spend(cost: number): void {
    if (this.#cost + cost > this.#partCost) this.endPart();
    this.#cost += cost;
  }

  endPart(): void {
    if (this.#steps.length > 0) this.#parts.push([]);
    this.#cost = 0;
  }

  /** Gives the parts in order: at least one. */
  finish(timestamps?: GPUComputePassTimestampWrites): Part[] {
    const parts = this.#parts.filter((steps, index) => index === 0 || steps.length > 0);
    const [first, last] = [parts[0], parts[parts.length - 1]];
    this.frame.flush();
    // Only a pass can write a timestamp, so one must open the work and one must close it.
    const idlePass = (): Step => [
      this.#bind(pipelineOf(this.context.device, { kernel: idle }), {}, [1]),
    ];
    if (timestamps && !Array.isArray(first[0])) first.unshift(idlePass());
    if (timestamps && !Array.isArray(last.at(-1))) last.push(idlePass());

    return parts.map((steps) => (encoder) => {
      for (const step of steps) {
        if (!Array.isArray(step)) step(encoder);
        else
          encodePass(
            encoder,
            step,
            timestamps && timestampsOf(timestamps, step === first[0], step === last.at(-1)),
          );
      }
    });
  }

  get #steps(): Step[] {
    return this.#parts[this.#parts.length - 1];
  }

  #add(pipeline: Pipeline, bindings: Bindings<Piece>, workgroups: Workgroups): void {
    const dispatch = this.#bind(pipeline, bindings, workgroups);
    const pass = this.#steps.at(-1);
    if (Array.isArray(pass)) pass.push(dispatch);
    else this.#steps.push([dispatch]);
  }

  #bind(pipeline: Pipeline, bindings: Bindings<Piece>, workgroups: Workgroups): Dispatch {
    const { device, allocations } = this.context;
    const resourceOf = (name: string): GPUBindingResource => {
      if (name !== 'srgb')
        return 'level' in bindings[name] ? allocations.view(bindings[name]) : bindings[name];
      this.#srgb ??= this.frame.upload(srgbTable());
      return this.#srgb;
    };
    const bindGroup = device.createBindGroup({
      label: 'texpatch',
      layout: pipeline.layout,
      entries: pipeline.bindings.map((name, binding) => ({
        binding,
        resource: resourceOf(name),
      })),
    });
    return (pass) => {
      pass.setPipeline(pipeline.pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(...workgroups);
    };
  }
}

function encodePass(
  encoder: GPUCommandEncoder,
  dispatches: readonly Dispatch[],
  timestampWrites: GPUComputePassTimestampWrites | undefined,
): void {
  const pass = encoder.beginComputePass({
    label: 'texpatch',
    ...(timestampWrites && { timestampWrites }),
  });
  for (const dispatch of dispatches) dispatch(pass);
  pass.end();
}

/** The first pass writes the beginning, and the last the end. */
function timestampsOf(
  writes: GPUComputePassTimestampWrites,
  first: boolean,
  last: boolean,
): GPUComputePassTimestampWrites | undefined {
  const { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex } = writes;
  const begins = first && beginningOfPassWriteIndex !== undefined && { beginningOfPassWriteIndex };
  const ends = last && endOfPassWriteIndex !== undefined && { endOfPassWriteIndex };
  return begins || ends ? { querySet, ...begins, ...ends } : undefined;
}
