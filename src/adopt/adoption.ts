import type { Patcher } from '../api/patcher.ts';
import type { Surface } from '../api/surface.ts';
import { refuse } from '../check/values.ts';
import { type Texels, toTextureLayout } from '../common/texels.ts';
import type { Edited, Host, Outlet } from './host.ts';
import type { FeedingSheet } from './sheet.ts';
import { type Reading, surfaceFor } from './surface.ts';

const bySurface = new WeakMap<Surface, Adoption>();

/** An engine's image and its surface, from `adopt` to `release`. */
export class Adoption {
  readonly host: Host;
  readonly surface: Surface;
  readonly upsideDown: boolean;
  readonly #sheet: FeedingSheet;
  #released: Promise<void> | undefined;

  constructor(patcher: Patcher, host: Host, reading: Reading) {
    this.host = host;
    this.upsideDown = reading.upsideDown;
    [this.surface, this.#sheet] = surfaceFor(patcher, host, reading);
    this.#sheet.feed(() => host.outlets().map((outlet) => this.#fromSurface(outlet)));
    this.#sheet.dependents.add({ close: () => host.detach() });
    host.attach((outlet) => this.#sheet.refill(this.#fromSurface(outlet)));
    bySurface.set(this.surface, this);
  }

  static of(surface: Surface): Adoption {
    return bySurface.get(surface) ?? refuse('surface', surface, 'one that adopt() returned');
  }

  get ended(): boolean {
    return this.#sheet.destroyed || this.#sheet.engine.lifetime.ended;
  }

  async release(): Promise<void> {
    if (!this.ended) {
      this.#sheet.engine.checkNotEncoding('release');
      this.#released = this.#giveBack();
    }
    await this.#released;
  }

  /** For one that has ended: waits until the engine has all its edits. */
  async flush(): Promise<void> {
    await Promise.allSettled([this.#released]);
    // A surface that was only destroyed may have commands waiting.
    if (this.#sheet.behind && !this.#sheet.engine.lifetime.ended) this.surface.patcher.submit();
  }

  async #giveBack(): Promise<void> {
    const { surface, host } = this;
    const { edited, format } = this.#sheet;
    const reading = edited && host.keep ? surface.read() : undefined;
    surface.destroy();
    surface.patcher.submit();
    if (!reading) return;
    const { width, height } = surface;
    const texels = this.upsideDown ? reverseRows(await reading, height) : await reading;
    await host.keep?.({ width, height, data: toTextureLayout(texels, format) as Edited['data'] });
  }

  #fromSurface(outlet: Outlet): Outlet {
    return { ...outlet, flipped: outlet.flipped !== this.upsideDown };
  }
}

function reverseRows(texels: Texels, height: number): Texels {
  const reversed = texels.slice();
  const length = texels.length / height;
  for (let y = 0; y < height; y++) {
    reversed.set(texels.subarray(y * length, (y + 1) * length), (height - 1 - y) * length);
  }
  return reversed;
}

/**
 * Ends an adoption and destroys its surface. It submits what is recorded, and the edits stay. The
 * promise resolves once they are also in the image that the engine would upload again.
 */
export async function release(surface: Surface): Promise<void> {
  await Adoption.of(surface).release();
}
