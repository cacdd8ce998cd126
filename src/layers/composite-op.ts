// Encodes the steps of some tiles, for composite.wgsl.

import * as bind from '../common/bindings.generated.ts';
import { BLENDS } from '../common/blends.ts';
import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { pair } from '../common/numbers.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import { type Commands, MAX_JOBS } from '../encode/commands.ts';
import { uploadRound } from '../encode/patches.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { texelKernel } from '../paint/stroke-op.ts';
import { addJob } from '../plan/bin.ts';
import type { KernelOp } from '../plan/ops.ts';
import { appendBrush, toValue, ZEROS } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';
import { BRUSH_COST, type Tuning } from '../plan/tuning.ts';
import { Words } from '../plan/words.ts';
import { FULL_MASK, type Part, type Step } from './program.ts';

/** It has every blend, and none of a brush's options. */
export const compositeKernel = (format: StorageFormat): Variant =>
  texelKernel(wgsl.composite, format, { ...BLENDS.over, id: wgsl.MIXED }, 0);

/** Tiles of one texture that one dispatch composites. */
export class CompositeBatch {
  readonly #target: Subresource;
  /** By texture unit. */
  readonly #sources: Subresource[] = [];
  readonly #jobs = new Words();
  readonly #list = new Words();
  readonly #steps = new Words();
  readonly #brushes = new Words();
  /** The index of each part's brush, by the value of its mask. */
  readonly #brushIndices = new Map<Part, number[]>();
  #first = 0;

  constructor(target: Subresource) {
    this.#target = target;
  }

  get #count(): number {
    return this.#steps.length / wgsl.STEP_WORDS;
  }

  hasRoom(steps: number, { batchEntries }: Tuning): boolean {
    const jobs = this.#jobs.length / wgsl.JOB_WORDS;
    return jobs === 0 || (jobs < MAX_JOBS && (this.#count + steps) * BRUSH_COST <= batchEntries);
  }

  /** `source` and `mask` are where the step's texels are for this dispatch, which binds at most `UNITS` textures. */
  addStep({ action, part }: Step, source: Region | undefined, mask: Region | number): void {
    const masked = typeof mask !== 'number';
    const entry = this.#list.grow(wgsl.ENTRY_WORDS);
    this.#list.data[entry + wgsl.ENTRY_SOURCE] = source ? pair(source.x, source.y) : 0;
    this.#list.data[entry + wgsl.ENTRY_MODE] =
      part.blend.id |
      ((part.blend.threshold ?? 0) << wgsl.THRESHOLD_SHIFT) |
      (source ? this.#unitOf(source) << wgsl.UNIT_SHIFT : 0) |
      (masked ? this.#unitOf(mask) << wgsl.MASK_UNIT_SHIFT : 0);
    const at = this.#steps.grow(wgsl.STEP_WORDS);
    const words = this.#steps.data;
    words[at + wgsl.STEP_ACTION] = action;
    words[at + wgsl.STEP_BRUSH] = this.#brushOf(part, masked ? FULL_MASK : mask);
    words[at + wgsl.STEP_MASK_AT] = masked ? pair(mask.x, mask.y) : wgsl.NO_MASK;
    words[at + wgsl.STEP_CLIPPED] = Number(part.clipped);
  }

  /** Gives the steps since the last tile to the one whose corner is at `to`. */
  endTile(to: Region): void {
    addJob(this.#jobs, to.x, to.y, 0, this.#first, this.#count);
    this.#first = this.#count;
  }

  op(): KernelOp {
    const target = this.#target;
    const jobCount = this.#jobs.length / wgsl.JOB_WORDS;
    const encode = (commands: Commands): void => {
      const { frame } = commands;
      const bindings = {
        ...commands.sources(this.#sources),
        [bind.this_round]: uploadRound(commands, 0, 0),
        [bind.jobs]: frame.upload(this.#jobs.view()),
        [bind.list]: frame.upload(this.#list.view()),
        [bind.steps]: frame.upload(this.#steps.view()),
        [bind.brushes]: frame.upload(this.#brushes.view()),
        [bind.surface]: target,
      };
      commands.spend(this.#count * BRUSH_COST + jobCount);
      const size = { width: Math.min(TILE, target.width), height: Math.min(TILE, target.height) };
      commands.cover(compositeKernel(target.format), bindings, size, jobCount);
    };
    return { kind: 'kernel', reads: this.#sources, writes: [target], encode };
  }

  #unitOf({ subresource }: Region): number {
    const unit = this.#sources.indexOf(subresource);
    return unit < 0 ? this.#sources.push(subresource) - 1 : unit;
  }

  /** A mask that has one value all over a tile is multiplied in here, rounded as the kernel would. */
  #brushOf(part: Part, mask: number): number {
    const indices = this.#brushIndices.get(part) ?? [];
    if (indices[mask] === undefined) {
      const format = FORMATS[this.#target.format];
      const product = (toValue(part.opacity, format) * mask) / FULL_MASK;
      const opacity = format.float ? product : Math.round(product);
      const brush = { colour: part.colour, opacity, flags: 0 };
      indices[mask] = appendBrush(this.#brushes, brush, ZEROS, 0, 0);
      this.#brushIndices.set(part, indices);
    }
    return indices[mask];
  }
}
