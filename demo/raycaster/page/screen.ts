import type { Patcher, StripFrame, Surface } from 'texpatch';
import { Presenter } from './presenter.ts';

/** A surface that frames are painted on, and the canvas that shows it. */
export class Screen {
  surface: Surface;
  readonly #patcher: Patcher;
  readonly #presenter: Presenter;

  constructor(patcher: Patcher, canvas: HTMLCanvasElement, width: number) {
    this.#patcher = patcher;
    this.#presenter = new Presenter(patcher.device, canvas);
    this.surface = this.#createSurface(width);
  }

  resize(width: number): void {
    this.surface.destroy();
    this.surface = this.#createSurface(width);
  }

  /** Paints and presents in one submit, along with any spray that is pending. */
  show(frame: StripFrame): void {
    const { device } = this.#patcher;
    this.surface.paintStrips(frame);
    const encoder = device.createCommandEncoder({ label: 'frame' });
    this.#patcher.encode(encoder);
    this.#presenter.encode(encoder, this.surface.texture);
    device.queue.submit([encoder.finish()]);
    this.#patcher.submitted();
  }

  #createSurface(width: number): Surface {
    return this.#patcher.createSurface({ width, height: (width * 9) / 16, label: 'screen' });
  }
}
