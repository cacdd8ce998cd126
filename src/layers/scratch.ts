import type { StorageFormat } from '../common/formats.ts';
import { powerOfTwo } from '../common/numbers.ts';
import type { Recorder } from '../edit/recorder.ts';
import { type Region, type Subresource, subresourceOf } from '../memory/handles.ts';
import { TILE } from '../plan/tiles.ts';
import { slotOf } from './slots.ts';

/** Slots in one borrowed texture, for tiles on their way elsewhere. */
export class Scratch {
  readonly #recorder: Recorder;
  readonly #subresource: Subresource | undefined;
  readonly #slots: number;
  #taken = 0;

  /** It has at least the `wanted` slots, as far as one texture holds them. */
  constructor(recorder: Recorder, format: StorageFormat, wanted: number) {
    // Sizes come in few steps, so that one texture serves many frames.
    const side = (slots: number): number =>
      Math.min(powerOfTwo(Math.ceil(slots)), Math.floor(recorder.maxSide / TILE));
    const columns = side(Math.sqrt(wanted));
    const size = { width: columns * TILE, height: side(wanted / columns) * TILE };
    this.#recorder = recorder;
    this.#subresource =
      wanted > 0
        ? subresourceOf(recorder.resources.borrowTexture('layers', format, size))
        : undefined;
    this.#slots = wanted > 0 ? (size.width * size.height) / TILE ** 2 : 0;
  }

  get left(): number {
    return this.#slots - this.#taken;
  }

  take(): Region {
    return slotOf(this.#subresource as Subresource, this.#taken++);
  }

  /** Hands the slots out again. The work that reads them must be scheduled by now. */
  restart(): void {
    this.#taken = 0;
  }

  release(): void {
    const { resources } = this.#recorder;
    const texture = this.#subresource?.texture;
    if (texture) resources.afterSubmit(() => resources.recycle(texture));
  }
}
