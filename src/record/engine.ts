import { PatchError } from '../common/errors.ts';
import { MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { Commands, type Part } from '../encode/commands.ts';
import { Context } from '../encode/context.ts';
import { encodeOp } from '../encode/ops.ts';
import { touch, usesOf } from '../encode/uses.ts';
import { Atlas } from '../gpu/atlas.ts';
import { Frame } from '../gpu/frame.ts';
import type { Grants, Resource } from '../gpu/grants.ts';
import type { Resources } from '../gpu/resources.ts';
import type { Op } from '../plan/ops.ts';
import type { Region } from '../plan/regions.ts';
import { Schedule } from '../plan/schedule.ts';
import { defaultTuning, type Tuning } from '../plan/tuning.ts';
import { Ledger } from './ledger.ts';
import { Lifetime } from './lifetime.ts';
import { Memory, type Work } from './memory.ts';

/** Something with last work to schedule before the recorded commands are encoded. */
export interface Settler {
  settle(): void;
}

/** What a patcher's objects share: its memory, the recorded work, and the cycle of submits. */
export class Engine implements Work {
  readonly device: GPUDevice;
  readonly maxSide: number;
  readonly tuning: Tuning = defaultTuning();
  readonly lifetime: Lifetime;
  readonly memory: Memory;
  readonly grants: Grants;
  readonly ledger = new Ledger();
  readonly resources: Resources;
  readonly atlas: Atlas;
  readonly schedule = new Schedule(this.tuning);
  /** Work that runs before all of `schedule`, whenever it was recorded. */
  readonly early = new Schedule(this.tuning);
  /** The live surfaces, which end with the patcher. */
  readonly sheets = new Set<{ destroy(): void }>();
  /** Counts encodes. An op that was scheduled under another count can no longer grow. */
  epoch = 0;

  readonly #context: Context;
  readonly #frame: Frame;
  readonly #encodedDoubts = new Set<Resource>();
  readonly #settlers = new Set<Settler>();
  /** What waits for the recorded work, and for the encoded work, to be submitted. */
  #afterRecorded: (() => void)[] = [];
  #afterEncoded: (() => void)[] | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.maxSide = Math.min(device.limits.maxTextureDimension2D, MAX_TEXTURE_SIDE);
    this.lifetime = new Lifetime(device);
    this.memory = new Memory(device, this);
    this.grants = this.memory.grants;
    this.resources = this.memory.resources;
    this.atlas = new Atlas(this.resources, this.tuning);
    this.#context = new Context(this.resources, this.tuning);
    this.#frame = new Frame(this.resources);
    // Compatibility mode cannot bind two levels of one texture.
    if (!this.#context.core) this.tuning.chainBlocks = 0;
  }

  /** Whether the caller holds encoded work that it has yet to submit. */
  get encoding(): boolean {
    return this.#afterEncoded !== undefined;
  }

  get #pending(): boolean {
    return this.schedule.ops.length + this.early.ops.length + this.#settlers.size > 0;
  }

  get #ops(): Op[] {
    return this.early.ops.concat(this.schedule.ops);
  }

  enlist(settler: Settler): void {
    this.#settlers.add(settler);
  }

  /** Calls back once all work so far is on the queue, which may be at once. */
  afterSubmit(callback: () => void): void {
    if (this.#pending) this.#afterRecorded.push(callback);
    else this.afterEncoded(callback);
  }

  /** Calls back once the work that is encoded so far is on the queue, which may be at once. */
  afterEncoded(callback: () => void): void {
    if (this.#afterEncoded) this.#afterEncoded.push(callback);
    else callback();
  }

  /** Resolves at the next `submitted`. By the time that is heard, the caller may be encoding again. */
  encodingEnds(): Promise<void> {
    return this.lifetime.wait(new Promise<void>((resolve) => this.afterEncoded(resolve)));
  }

  /** Frees a region of the atlas once the work that uses it is submitted. */
  retire(region: Region): void {
    this.afterSubmit(() => this.atlas.free(region));
  }

  checkNotEncoding(call: string): void {
    if (!this.encoding) return;
    throw new PatchError(
      'wrong-state',
      `${call}() was called between encode() and submitted(). Submit your encoder, then call patcher.submitted().`,
    );
  }

  hasRecordedUse(resource: Resource): boolean {
    return this.#ops.some((op) => usesOf(op).includes(resource));
  }

  dropRecorded(): void {
    this.early.clear();
    this.schedule.clear();
    this.epoch++;
  }

  /** Whether the caller's encoders may name a buffer, which then cannot be mapped. */
  isEncoded(buffer: GPUBuffer): boolean {
    return this.#encodedDoubts.has(buffer);
  }

  encode(encoder: GPUCommandEncoder, timestamps?: GPUComputePassTimestampWrites): void {
    for (const part of this.#finish(false, timestamps)) part(encoder);
  }

  submitted(): void {
    const callbacks = this.#afterEncoded;
    if (!callbacks) return;
    this.#afterEncoded = undefined;
    this.#encodedDoubts.clear();
    this.resources.release();
    this.#frame.release();
    this.resources.age();
    this.ledger.submitted();
    for (const callback of callbacks) callback();
  }

  submit(timestamps?: GPUComputePassTimestampWrites): void {
    if (!this.#pending && !timestamps) return;
    for (const part of this.#finish(true, timestamps)) {
      const encoder = this.device.createCommandEncoder({ label: 'texpatch' });
      part(encoder);
      this.device.queue.submit([encoder.finish()]);
    }
    this.submitted();
  }

  /** Runs an op now, apart from the recorded work. Returns the memory that it may yet fall with. */
  runAlone(op: Op): Resource[] {
    const frame = new Frame(this.resources);
    const commands = new Commands(this.device, frame);
    const encoder = this.device.createCommandEncoder({ label: `texpatch ${op.kind}` });
    encodeOp(commands, this.#context, op);
    for (const part of commands.finish()) part(encoder);
    this.device.queue.submit([encoder.finish()]);
    const doubts = this.#doubtsOf([op], frame);
    frame.release();
    return doubts;
  }

  /** Runs what is recorded and frees everything, as soon as the caller's encoders allow. */
  destroy(): void {
    for (const sheet of this.sheets) sheet.destroy();
    this.lifetime.end('destroyed', 'The patcher was destroyed. Make a new Patcher.');
    this.afterEncoded(() => {
      this.submit();
      this.resources.destroyAll();
    });
  }

  /** Turns the recorded work into commands. With `split`, each part is for a submit of its own. */
  #finish(split: boolean, timestamps?: GPUComputePassTimestampWrites): Part[] {
    for (const settler of this.#settlers) settler.settle();
    this.#settlers.clear();
    const commands = new Commands(
      this.device,
      this.#frame,
      split ? this.tuning.submitEntries : Infinity,
    );
    const ops = this.#ops;
    // A read into a new buffer goes alone. Later work then need not touch the buffer, which is to be mapped.
    const alone = new Set<Resource>();
    for (const op of ops) {
      const apart =
        split && op.kind === 'read' && this.grants.isOpen(op.buffer) && alone.add(op.buffer);
      if (apart) commands.endPart();
      encodeOp(commands, this.#context, op);
      if (apart) commands.endPart();
    }
    const parts = commands.finish(timestamps);
    const used = this.#doubtsOf(ops, this.#frame).filter((it) => !alone.has(it));
    const others = this.ledger.encoded(used, (it) => this.resources.isLive(it));
    // All the parts stand or fall together.
    const touched = parts.length > 1 ? [...used, ...others] : others;
    for (const doubt of [...used, ...others]) this.#encodedDoubts.add(doubt);
    this.resources.hold();
    this.dropRecorded();
    this.#afterEncoded = (this.#afterEncoded ?? []).concat(this.#afterRecorded);
    this.#afterRecorded = [];
    return parts.map((part) => (encoder) => {
      for (const doubt of touched) touch(encoder, doubt);
      part(encoder);
    });
  }

  #doubtsOf(ops: readonly Op[], frame: Frame): Resource[] {
    const { grants } = this;
    const kept = this.#context.uses;
    const uses = grants.waiting ? [...ops.flatMap(usesOf), ...frame.uses, ...kept] : [];
    kept.clear();
    return [...new Set(uses)].filter((resource) => grants.isOpen(resource));
  }
}
