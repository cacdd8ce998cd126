import type { Format } from '../common/formats.ts';
import { MIB, roundUp } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import {
  type BufferHandle,
  type Handle,
  holds,
  type Subresource,
  subresourceOf,
} from '../memory/handles.ts';
import type { Resources } from '../memory/resources.ts';
import type { AllocationTracker } from './allocations.ts';

const MIN_UPLOAD_BYTES = MIB / 4;
/** Uploads smaller than this are gathered, and written together. */
const STAGED_WORDS = 16 * 1024;
/**
 * Uploads start at multiples of this, which every device accepts, and are at least this long. A binding
 * must hold one element of its array even if the array is empty, and no struct of wgsl/ is larger.
 */
export const UPLOAD_ALIGNMENT = 256;

interface FrameContext {
  readonly device: GPUDevice;
  readonly resources: Resources;
  readonly allocations: AllocationTracker;
}

/**
 * The upload and scratch space of all that is encoded for one submit. Every `writeBuffer` lands before
 * the submit, so each upload has a range of its own. Scratch is written by the GPU, in order, so the
 * frame's dispatches share it.
 */
export class Frame {
  readonly #context: FrameContext;
  readonly #borrowed: Handle[] = [];
  readonly #scratchBuffers = new Map<string, BufferHandle>();
  readonly #staged = new Uint32Array(STAGED_WORDS);
  #uploads: GPUBuffer | undefined;
  /** Bytes of `#uploads`: the staged words belong from `#written` to `#end`. */
  #written = 0;
  #end = 0;

  constructor(context: FrameContext) {
    this.#context = context;
  }

  /** A binding that holds `words`. */
  upload(words: Uint32Array<ArrayBuffer>): GPUBufferBinding {
    const size = roundUp(Math.max(words.byteLength, 1), UPLOAD_ALIGNMENT);
    if (!this.#uploads || this.#end + size > this.#uploads.size) {
      this.flush();
      const handle = this.#context.resources.borrowBuffer(
        'upload',
        Math.max(size, MIN_UPLOAD_BYTES),
      );
      this.#borrowed.push(handle);
      this.#uploads = this.#context.allocations.get(handle);
      this.#written = this.#end = 0;
    }
    const [buffer, offset] = [this.#uploads, this.#end];
    if (offset + size - this.#written > this.#staged.byteLength) this.flush();
    this.#end += size;
    if (size > this.#staged.byteLength) {
      this.#context.device.queue.writeBuffer(buffer, offset, words);
      this.#written = this.#end;
    } else {
      this.#staged.set(words, (offset - this.#written) / 4);
    }
    return { buffer, offset, size };
  }

  /** Writes the gathered uploads. */
  flush(): void {
    if (!this.#uploads || this.#written === this.#end) return;
    const count = (this.#end - this.#written) / 4;
    this.#context.device.queue.writeBuffer(this.#uploads, this.#written, this.#staged, 0, count);
    this.#written = this.#end;
  }

  /** Scratch with any contents. Buffers of different roles never overlap. */
  buffer(role: string, size: number): Required<GPUBufferBinding> {
    let handle = this.#scratchBuffers.get(role);
    if (!handle || handle.bytes < size) {
      handle = this.#context.resources.borrowBuffer('scratch', size);
      this.#borrowed.push(handle);
      this.#scratchBuffers.set(role, handle);
    }
    return { buffer: this.#context.allocations.get(handle), offset: 0, size };
  }

  /** Scratch of at least this size, with any contents. */
  texture(format: Format, size: Size): Subresource {
    let handle = this.#borrowed.find((it) => holds(it, format, size));
    if (!handle) {
      handle = this.#context.resources.borrowTexture('scratch', format, size);
      this.#borrowed.push(handle);
    }
    return subresourceOf(handle);
  }

  /** Gives everything back, once the frame is submitted. */
  recycle(): void {
    for (const handle of this.#borrowed.splice(0)) this.#context.resources.recycle(handle);
    this.#scratchBuffers.clear();
    this.#uploads = undefined;
  }
}
