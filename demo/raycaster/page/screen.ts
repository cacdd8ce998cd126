import type { Patcher, StripFrame, Surface } from 'texpatch';

/** A surface that frames are painted on, and the canvas that shows it. */
export class Screen {
  surface: Surface;
  readonly #patcher: Patcher;
  readonly #context: GPUCanvasContext;

  constructor(patcher: Patcher, canvas: HTMLCanvasElement, width: number) {
    this.#patcher = patcher;
    this.#context = canvas.getContext('webgpu') as GPUCanvasContext;
    this.#context.configure({
      device: patcher.device,
      format: 'rgba8unorm',
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
    });
    this.surface = this.#createSurface(width);
  }

  resize(width: number): void {
    this.surface.destroy();
    this.surface = this.#createSurface(width);
  }

  /** Paints and presents in one submit, along with any spray that is pending. */
  show(frame: StripFrame): void {
    const { device } = this.#patcher;
    const { texture, width, height } = this.surface;
    const { canvas } = this.#context;
    if (canvas.width !== width) Object.assign(canvas, { width, height });

    this.surface.paintStrips(frame);
    const encoder = device.createCommandEncoder({ label: 'frame' });
    this.#patcher.encode(encoder);
    const shown = this.#context.getCurrentTexture();
    encoder.copyTextureToTexture({ texture }, { texture: shown }, [width, height]);
    device.queue.submit([encoder.finish()]);
    this.#patcher.submitted();
  }

  #createSurface(width: number): Surface {
    return this.#patcher.createSurface({ width, height: (width * 9) / 16, label: 'screen' });
  }
}
