/** Draws one frame at a time, and only while something moves or has changed. */
export class Loop {
  readonly #device: GPUDevice;
  readonly #canvas: HTMLElement;
  readonly #draw: (seconds: number) => void;
  #playing = false;
  #stale = false;
  #running = false;

  /** `draw` gets the seconds to animate by, which are 0 while paused. */
  constructor(device: GPUDevice, canvas: HTMLElement, draw: (seconds: number) => void) {
    this.#device = device;
    this.#canvas = canvas;
    this.#draw = draw;
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    this.#playing = playing;
    this.request();
  }

  request(): void {
    this.#stale = true;
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    this.#canvas.ariaBusy = 'true';
    let last: number | undefined;
    while (this.#stale || this.#playing) {
      const now = await new Promise(requestAnimationFrame);
      this.#stale = false;
      this.#draw(this.#playing ? Math.min((now - (last ?? now)) / 1000, 0.1) : 0);
      last = now;
      // Frames would pile up on a slow GPU, and a shot would show late.
      await this.#device.queue.onSubmittedWorkDone();
    }
    this.#canvas.ariaBusy = 'false';
    this.#running = false;
  }
}
