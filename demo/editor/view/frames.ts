/** With more frames than this on the GPU's queue, the next one waits. */
const IN_FLIGHT = 2;

/** Draws on demand: once a display frame at most, and no faster than the GPU keeps up with. */
export class FrameScheduler {
  readonly #queue: GPUQueue;
  readonly #draw: () => void;
  #wanted = false;
  #scheduled = false;
  #inFlight = 0;
  #stopped = false;

  constructor(device: GPUDevice, draw: () => void) {
    this.#queue = device.queue;
    this.#draw = draw;
  }

  request(): void {
    this.#wanted = true;
    if (this.#scheduled || this.#inFlight >= IN_FLIGHT) return;
    this.#scheduled = true;
    requestAnimationFrame(() => this.#run());
  }

  stop(): void {
    this.#stopped = true;
  }

  async #run(): Promise<void> {
    this.#scheduled = this.#wanted = false;
    if (this.#stopped) return;
    this.#draw();
    this.#inFlight++;
    // It fails only with the device, whose loss is dealt with elsewhere.
    await this.#queue.onSubmittedWorkDone().catch(() => {});
    this.#inFlight--;
    if (this.#wanted) this.request();
  }
}
