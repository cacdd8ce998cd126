import { outOfMemory, PatchError } from '../common/errors.ts';
import { deviceLost } from '../edit/lifetime.ts';
import { Recorder } from '../edit/recorder.ts';
import { destroySurface, dropRefused, finish } from '../edit/stages.ts';
import { Commands, type EncodeContext, type Part } from '../encode/commands.ts';
import { encodeOp } from '../encode/ops.ts';
import { touch } from '../encode/transfers.ts';
import { AllocationTracker } from '../gpu/allocations.ts';
import { Frame } from '../gpu/frame.ts';
import { isCore } from '../gpu/usage.ts';
import type { Handle } from '../memory/handles.ts';
import { Binner } from '../plan/bin.ts';
import { handlesOf, type Op } from '../plan/ops.ts';

/** A recorder on a device: it encodes and submits the recorded ops, and hears the GPU's answers. */
export class Runtime extends Recorder implements EncodeContext {
  readonly device: GPUDevice;
  readonly allocations: AllocationTracker;
  readonly binner = new Binner();
  /** The pending allocations that the caller's encoders name. Such a buffer cannot be mapped. */
  readonly named = new Set<Handle>();
  /** How many defined blends are not yet known to compile. */
  compiling = 0;
  readonly #frame: Frame;
  /** A refusal of memory, or what a callback of `edit` threw, that the caller has yet to hear of. */
  #refusal: { readonly error: unknown; readonly cancelled: boolean } | undefined;

  constructor(device: GPUDevice) {
    super(device.limits.maxTextureDimension2D, (handle) => this.allocations.destroy(handle));
    this.device = device;
    this.allocations = new AllocationTracker(device, (handle, refused) =>
      this.#hear(handle, refused),
    );
    this.#frame = new Frame(this);
    device.lost.then(({ reason, message }) => this.lifetime.end(...deviceLost(message || reason)));
    // Compatibility mode cannot bind two levels of one texture.
    if (!isCore(device)) this.tuning.chainBlocks = 0;
  }

  encode(encoder: GPUCommandEncoder, timestamps?: GPUComputePassTimestampWrites): void {
    this.#run(this.#encodeRecorded(false, timestamps), encoder);
  }

  submit(timestamps?: GPUComputePassTimestampWrites): void {
    if (!this.isRecording && !timestamps) return;
    // `defineBlend` reports WGSL that does not compile, so WebGPU need not.
    const quiet = this.compiling > 0;
    if (quiet) this.device.pushErrorScope('validation');
    this.#run(this.#encodeRecorded(true, timestamps));
    if (quiet) this.device.popErrorScope().catch(() => {});
    this.submitted();
  }

  submitted(): void {
    if (!this.resources.encoding) return;
    this.named.clear();
    this.#frame.recycle();
    this.log.submitted();
    this.resources.submitted();
  }

  /** Runs ops now, apart from the recorded work. Returns the pending allocations that they may fall with. */
  runAlone(ops: readonly Op[]): Handle[] {
    const frame = new Frame(this);
    const commands = new Commands(this, frame);
    this.allocations.used.clear();
    for (const op of ops) encodeOp(commands, op);
    this.#run(commands.finish());
    frame.recycle();
    return [...this.allocations.used];
  }

  /** Resolves when the GPU has answered for all the memory that the work so far needs. */
  answered(): Promise<void> {
    for (const handle of this.ops.flatMap(handlesOf)) this.allocations.get(handle);
    return this.lifetime.wait(this.allocations.answered());
  }

  /** Resolves at the next `submitted`. By the time that is heard, the caller may be encoding again. */
  encodingEnds(): Promise<void> {
    return this.lifetime.wait(new Promise<void>((resolve) => this.resources.afterEncoded(resolve)));
  }

  checkNotEncoding(call: string): void {
    if (!this.resources.encoding) return;
    const message = `${call}() was called after encode(). Submit your encoder and call patcher.submitted() first.`;
    throw new PatchError('wrong-state', message);
  }

  /** Throws, once, if commands were cancelled. */
  reportCancelled(): void {
    if (this.#refusal?.cancelled) this.reportRefused();
  }

  /** Throws, once, if any memory was refused. */
  reportRefused(): void {
    const error = this.#refusal?.error;
    this.#refusal = undefined;
    if (error) throw error;
  }

  /** Runs what is recorded and frees everything, as soon as the caller's encoders allow. */
  destroy(): void {
    for (const surface of this.surfaces) destroySurface(surface);
    this.lifetime.end('destroyed', 'The patcher was destroyed. Make a new Patcher.');
    this.resources.afterEncoded(() => {
      this.submit();
      for (const handle of this.allocations.live) this.allocations.destroy(handle);
    });
  }

  /** Puts the parts into the caller's encoder, or else submits each. */
  #run(parts: readonly Part[], callers?: GPUCommandEncoder): void {
    for (const part of parts) {
      const encoder = callers ?? this.device.createCommandEncoder({ label: 'texpatch' });
      try {
        part(encoder);
        if (!callers) this.device.queue.submit([encoder.finish()]);
      } catch (error) {
        this.#refusal = { error, cancelled: true };
      }
    }
  }

  /** Turns the recorded work into commands. With `split`, each part is for a submit of its own. */
  #encodeRecorded(split: boolean, timestamps?: GPUComputePassTimestampWrites): Part[] {
    const { allocations } = this;
    finish(this);
    const commands = new Commands(this, this.#frame, split ? this.tuning.submitEntries : Infinity);
    allocations.used.clear();
    for (const op of this.ops) {
      // A read into a new buffer goes alone. Later work then need not name the buffer, which is to be mapped.
      const alone =
        split &&
        op.kind === 'read' &&
        !op.joined &&
        (op.buffer.pending || !allocations.live.has(op.buffer));
      if (alone) commands.endPart();
      encodeOp(commands, op);
      if (!alone) continue;
      commands.endPart();
      allocations.used.delete(op.buffer);
    }
    const parts = commands.finish(timestamps);
    const pending = this.log.encoded(allocations.used, (handle) => allocations.live.has(handle));
    for (const handle of pending) this.named.add(handle);
    this.resources.encoded();
    this.clearOps();
    // Each part must name all the pending memory, so that they stand or fall together.
    const unnamed = pending.filter((it) => parts.length > 1 || !allocations.used.has(it));
    return parts.map((part) => (encoder) => {
      for (const handle of unnamed) touch(encoder, allocations.get(handle));
      part(encoder);
    });
  }

  #hear(handle: Handle, refused: boolean): Promise<void> | undefined {
    if (!refused) {
      handle.pending = false;
      this.log.granted(handle);
      this.resources.collect();
      return undefined;
    }
    // What the caller's encoders hold cannot be cancelled yet.
    return new Promise((resolve) =>
      this.resources.afterEncoded(() => resolve(this.#stepBack(handle))),
    );
  }

  /** Cancels the work that needs refused memory, and all after it. */
  #stepBack(refused: Handle): void {
    const { log, lifetime, resources } = this;
    refused.pending = false;
    refused.failed = true;
    if (lifetime.ended) return;
    const fault = `"${refused.label}" was refused`;
    resources.discard(refused);
    resources.shrink();
    if (!log.canCancel(refused)) {
      lifetime.end('out-of-memory', outOfMemory(`${fault} and the patcher has ended`).message);
      return;
    }
    const cancelled =
      log.dependsOn(refused) || this.ops.some((op) => handlesOf(op).includes(refused));
    if (cancelled) {
      this.#refusal = {
        error: outOfMemory(`${fault} and the commands from that submit on were cancelled`),
        cancelled,
      };
      this.clearOps();
    }
    this.#refusal ??= { error: outOfMemory(fault), cancelled };
    const repeats = cancelled ? log.cancel(refused) : [];
    dropRefused(this);
    for (const record of repeats) record();
  }
}
