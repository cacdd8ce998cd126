import { PatchError } from '../common/errors.ts';
import { MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { Commands } from '../encode/commands.ts';
import { Context } from '../encode/context.ts';
import { encodeOp } from '../encode/ops.ts';
import { Atlas } from '../gpu/atlas.ts';
import { Frame } from '../gpu/frame.ts';
import { Resources } from '../gpu/resources.ts';
import type { Op } from '../plan/ops.ts';
import type { Region } from '../plan/regions.ts';
import { Schedule } from '../plan/schedule.ts';
import { defaultTuning, type Tuning } from '../plan/tuning.ts';
import { Lifetime } from './lifetime.ts';

/** Something with last work to schedule before the recorded commands are encoded. */
export interface Settler {
  settle(): void;
}

/** What a patcher's objects share: its memory, the recorded work, and the cycle of submits. */
export class Engine {
  readonly device: GPUDevice;
  readonly maxSide: number;
  readonly tuning: Tuning = defaultTuning();
  readonly lifetime: Lifetime;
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
  readonly #settlers = new Set<Settler>();
  /** What waits for the recorded work, and for the encoded work, to be submitted. */
  #afterRecorded: (() => void)[] = [];
  #afterEncoded: (() => void)[] | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.maxSide = Math.min(device.limits.maxTextureDimension2D, MAX_TEXTURE_SIDE);
    this.lifetime = new Lifetime(device);
    this.resources = new Resources(device);
    this.atlas = new Atlas(this.resources, this.tuning);
    this.#context = new Context(this.resources, this.tuning);
    this.#frame = new Frame(this.resources);
  }

  /** Whether the caller holds encoded work that it has yet to submit. */
  get encoding(): boolean {
    return this.#afterEncoded !== undefined;
  }

  get #pending(): boolean {
    return this.schedule.ops.length + this.early.ops.length + this.#settlers.size > 0;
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

  encode(encoder: GPUCommandEncoder, timestamps?: GPUComputePassTimestampWrites): void {
    for (const settler of this.#settlers) settler.settle();
    this.#settlers.clear();
    const commands = new Commands(this.device, this.#frame);
    for (const schedule of [this.early, this.schedule]) {
      for (const op of schedule.ops) encodeOp(commands, this.#context, op);
      schedule.clear();
    }
    commands.finish(encoder, timestamps);
    this.epoch++;
    this.#afterEncoded = (this.#afterEncoded ?? []).concat(this.#afterRecorded);
    this.#afterRecorded = [];
  }

  submitted(): void {
    const callbacks = this.#afterEncoded;
    if (!callbacks) return;
    this.#afterEncoded = undefined;
    this.#frame.release();
    this.resources.age();
    for (const callback of callbacks) callback();
  }

  submit(timestamps?: GPUComputePassTimestampWrites): void {
    if (!this.#pending && !timestamps) return;
    const encoder = this.device.createCommandEncoder({ label: 'texpatch' });
    this.encode(encoder, timestamps);
    this.device.queue.submit([encoder.finish()]);
    this.submitted();
  }

  /** Runs an op now, apart from the recorded work. Neither may depend on the other. */
  runAlone(op: Op): void {
    const frame = new Frame(this.resources);
    const commands = new Commands(this.device, frame);
    const encoder = this.device.createCommandEncoder({ label: `texpatch ${op.kind}` });
    encodeOp(commands, this.#context, op);
    commands.finish(encoder);
    this.device.queue.submit([encoder.finish()]);
    frame.release();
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
}
