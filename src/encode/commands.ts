import * as bind from '../common/bindings.generated.ts';
import type { BindingsOf, Piece } from '../common/piece.ts';
import type { Rect, Size } from '../common/rect.ts';
import {
  AREA_CORNER,
  AREA_END,
  AREA_MODE,
  AREA_START,
  idle,
  type sources,
} from '../common/wgsl.generated.ts';
import type { AllocationTracker } from '../gpu/allocations.ts';
import type { Frame } from '../gpu/frame.ts';
import { type Pipeline, pipelineOf, type Variant } from '../gpu/pipelines.ts';
import { srgbTable } from '../gpu/srgb.ts';
import type { Subresource } from '../memory/handles.ts';
import type { Binner } from '../plan/bin.ts';
import type { Tuning } from '../plan/tuning.ts';

/** A dispatch allows 65,535 workgroups a dimension. Longer lists of jobs go in parts of this size. */
export const MAX_JOBS = 2 ** 15;

/** No uniform struct of wgsl/ is larger. */
const STRUCT_WORDS = 16;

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
type Transfer = (encoder: GPUCommandEncoder) => void;

interface Pass extends GPUComputePassDescriptor {
  readonly dispatches: ((pass: GPUComputePassEncoder) => void)[];
}

/** A compute pass, or what has to stand between two. */
type Step = Pass | Transfer;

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

  /** Uploads a struct of integers and vectors of them. Each is given under its field's reflected offset. */
  struct(fields: Record<number, number | readonly number[]>): GPUBufferBinding {
    const words = new Uint32Array(STRUCT_WORDS);
    for (const offset in fields) words.set([fields[offset]].flat(), Number(offset));
    return this.frame.upload(words);
  }

  /** The binding of area.wgsl. */
  area(
    { x, y, width, height }: Rect,
    mode = 0,
    corner: readonly number[] = [0, 0],
  ): GPUBufferBinding {
    return this.struct({
      [AREA_START]: [x, y],
      [AREA_END]: [x + width, y + height],
      [AREA_CORNER]: corner,
      [AREA_MODE]: mode,
    });
  }

  /** The four bindings of sources.wgsl. A texture unit that the kernel will not read gets any texture. */
  sources(
    units: readonly (Subresource | undefined)[],
  ): Record<BindingsOf<typeof sources>, Subresource> {
    const spare = units.find(Boolean) ?? this.frame.texture('rgba8unorm', { width: 1, height: 1 });
    const [first = spare, second = spare, third = spare, fourth = spare] = units;
    return {
      [bind.source_0]: first,
      [bind.source_1]: second,
      [bind.source_2]: third,
      [bind.source_3]: fourth,
    };
  }

  dispatch<Kernel extends Piece>(
    variant: Variant<Kernel>,
    bindings: Bindings<Kernel>,
    ...workgroups: Workgroups
  ): void {
    this.#add(pipelineOf(this.context.device, variant), bindings, workgroups);
  }

  /** Dispatches a kernel over `count` areas of this size. */
  cover<Kernel extends Piece>(
    variant: Variant<Kernel>,
    bindings: Bindings<Kernel>,
    size: Size,
    count = 1,
  ): void {
    // The block is that of the pipeline which runs. It may be the variant's fallback.
    const pipeline = pipelineOf(this.context.device, variant);
    const [width, height] = pipeline.block as readonly number[];
    this.#add(pipeline, bindings, [
      Math.ceil(size.width / width),
      Math.ceil(size.height / height),
      count,
    ]);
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
    if (timestamps) this.#addTimestamps(parts[0], parts[parts.length - 1], timestamps);
    this.frame.flush();
    return parts.map((steps) => (encoder) => {
      for (const step of steps) {
        if (isPass(step)) {
          const pass = encoder.beginComputePass(step);
          for (const dispatch of step.dispatches) dispatch(pass);
          pass.end();
        } else step(encoder);
      }
    });
  }

  get #steps(): Step[] {
    return this.#parts[this.#parts.length - 1];
  }

  /** Only a pass can write a timestamp, so one must open the work and one must close it. */
  #addTimestamps(
    first: Step[],
    last: Step[],
    { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex }: GPUComputePassTimestampWrites,
  ): void {
    const idlePass = (): Pass =>
      this.#passOf(pipelineOf(this.context.device, { kernel: idle }), {}, [1]);
    if (!isPass(first[0])) first.unshift(idlePass());
    if (!isPass(last.at(-1))) last.push(idlePass());
    const [opening, closing] = [first[0], last.at(-1)] as Pass[];
    if (beginningOfPassWriteIndex !== undefined)
      opening.timestampWrites = { querySet, beginningOfPassWriteIndex };
    if (endOfPassWriteIndex !== undefined)
      closing.timestampWrites = { ...closing.timestampWrites, querySet, endOfPassWriteIndex };
  }

  #add(pipeline: Pipeline, bindings: Bindings<Piece>, workgroups: Workgroups): void {
    const pass = this.#passOf(pipeline, bindings, workgroups);
    const open = this.#steps.at(-1);
    if (isPass(open)) open.dispatches.push(...pass.dispatches);
    else this.#steps.push(pass);
  }

  /** A pass of one dispatch. */
  #passOf(pipeline: Pipeline, bindings: Bindings<Piece>, workgroups: Workgroups): Pass {
    const { device, allocations } = this.context;
    const bindGroup = device.createBindGroup({
      label: 'texpatch',
      layout: pipeline.groupLayout,
      entries: pipeline.bindings.map((name, binding) => {
        const bound = name === bind.srgb ? this.#srgbTable() : bindings[name];
        return { binding, resource: 'level' in bound ? allocations.view(bound) : bound };
      }),
    });
    const dispatch = (pass: GPUComputePassEncoder): void => {
      pass.setPipeline(pipeline.compiled as GPUComputePipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(...workgroups);
    };
    return { label: 'texpatch', dispatches: [dispatch] };
  }

  #srgbTable(): GPUBufferBinding {
    this.#srgb ??= this.frame.upload(srgbTable());
    return this.#srgb;
  }
}

const isPass = (step: Step | undefined): step is Pass => typeof step === 'object';
