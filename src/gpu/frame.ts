import type { Format } from '../common/formats.ts';
import { MIB, roundUp } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import type { Plane } from '../plan/regions.ts';
import type { Resource } from './grants.ts';
import { type Resources, resourceOf } from './resources.ts';

const MIN_UPLOAD_BYTES = MIB / 4;
/** Uploads smaller than this are gathered, and written together. */
const STAGED_WORDS = 16 * 1024;
/**
 * Uploads start at multiples of this, which every device accepts, and are at least this long. A binding
 * must hold one element of its array even if the array is empty, and no struct of wgsl/ is larger.
 */
export const UPLOAD_ALIGNMENT = 256;

/**
 * The upload and scratch space of all that is encoded for one submit. Every `writeBuffer` lands before
 * the submit, so each upload has a range of its own. Scratch is written by the GPU, in order, so the
 * frame's dispatches share it.
 */
export class Frame {
  readonly #resources: Resources;
  readonly #borrowed: (Plane | GPUBuffer)[] = [];
  readonly #buffers = new Map<string, GPUBuffer>();
  readonly #planes: Plane[] = [];
  readonly #staged = new Uint32Array(STAGED_WORDS);
  #uploads: GPUBuffer | undefined;
  /** Bytes of `#uploads`: the staged words belong from `#written` to `#end`. */
  #written = 0;
  #end = 0;

  constructor(resources: Resources) {
    this.#resources = resources;
  }

  get uses(): Resource[] {
    return this.#borrowed.map(resourceOf);
  }

  /** A binding that holds `words`. An empty array gets room for any one element. */
  upload(words: Uint32Array<ArrayBuffer>): GPUBufferBinding {
    const size = roundUp(Math.max(words.byteLength, 1), UPLOAD_ALIGNMENT);
    if (!this.#uploads || this.#end + size > this.#uploads.size) {
      this.flush();
      this.#uploads = this.#resources.borrowBuffer('upload', Math.max(size, MIN_UPLOAD_BYTES));
      this.#borrowed.push(this.#uploads);
      this.#written = this.#end = 0;
    }
    const [buffer, offset] = [this.#uploads, this.#end];
    if (offset + size - this.#written > this.#staged.byteLength) this.flush();
    this.#end += size;
    if (size > this.#staged.byteLength) {
      this.#resources.device.queue.writeBuffer(buffer, offset, words);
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
    this.#resources.device.queue.writeBuffer(this.#uploads, this.#written, this.#staged, 0, count);
    this.#written = this.#end;
  }

  /** Scratch with any contents. Buffers of different roles never overlap. */
  buffer(role: string, size: number): Required<GPUBufferBinding> {
    let buffer = this.#buffers.get(role);
    if (!buffer || buffer.size < size) {
      buffer = this.#resources.borrowBuffer('scratch', size);
      this.#borrowed.push(buffer);
      this.#buffers.set(role, buffer);
    }
    return { buffer, offset: 0, size };
  }

  plane(format: Format, size: Size): Plane {
    const fits = (it: Plane): boolean =>
      it.format === format && it.width >= size.width && it.height >= size.height;
    let plane = this.#planes.find(fits);
    if (!plane) {
      plane = this.#resources.borrowPlane('scratch', format, size);
      this.#borrowed.push(plane);
      this.#planes.push(plane);
    }
    return plane;
  }

  /** Gives everything back, once the frame is submitted. */
  release(): void {
    for (const item of this.#borrowed.splice(0)) this.#resources.giveBack(item);
    this.#buffers.clear();
    this.#planes.length = 0;
    this.#uploads = undefined;
  }
}
