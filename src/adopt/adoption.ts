import { INNER } from '../api/inner.ts';
import type { Patcher } from '../api/patcher.ts';
import type { Surface } from '../api/surface.ts';
import { refuse } from '../check/values.ts';
import type { Texels } from '../common/texels.ts';
import type { Sheet } from '../record/sheet.ts';
import { Feed, type Feeding } from './feed.ts';
import type { Host } from './host.ts';
import { type Reading, surfaceFor } from './surface.ts';
import { type TexelPosition, texelUnder } from './texel.ts';

const bySurface = new WeakMap<Surface, Adoption>();

/** An engine's image and its surface, from `adopt` to `release`. */
export class Adoption implements Feeding {
  readonly host: Host;
  readonly upsideDown: boolean;
  readonly level = 0;
  readonly surface: Surface;
  readonly #sheet: Sheet;
  readonly #feed: Feed;
  /** Whether an earlier adoption left edits that the engine's image lacks. */
  readonly #inherited: boolean;
  #kept = false;
  #released: Promise<void> | undefined;

  constructor(patcher: Patcher, host: Host, reading: Reading, previous: Adoption | undefined) {
    this.#inherited = previous?.outdated ?? false;
    this.host = host;
    this.upsideDown = reading.upsideDown;
    this.surface = surfaceFor(patcher, host, reading, this.#inherited);
    this.#sheet = this.surface[INNER];
    this.#feed = new Feed(this.#sheet, this);
    this.#sheet.engine.ledger.note({ undo: () => this.#abandon() });
    bySurface.set(this.surface, this);
  }

  static of(surface: Surface): Adoption {
    return bySurface.get(surface) ?? refuse('surface', surface, 'one that adopt() returned');
  }

  get ended(): boolean {
    return this.#sheet.destroyed || this.#sheet.engine.lifetime.ended;
  }

  /** Whether the engine's textures have edits that its image lacks. */
  get outdated(): boolean {
    return (this.#inherited || this.#feed.edited) && !this.#kept;
  }

  texelAt(hit: unknown): TexelPosition | undefined {
    return texelUnder(this, this.#sheet.check(), hit);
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
    if (this.#feed.behind && !this.#sheet.engine.lifetime.ended) this.surface.patcher.submit();
  }

  /** Memory ran out before the surface had its texels. Its zeros must never reach the engine. */
  #abandon(): void {
    this.#sheet.refused = true;
    this.#sheet.destroy();
    this.#feed.stop();
  }

  async #giveBack(): Promise<void> {
    const { surface, host } = this;
    const { width, height, format } = this.#sheet;
    const reading = this.outdated && host.keep ? surface.read() : undefined;
    surface.destroy();
    surface.patcher.submit();
    if (!reading) return;
    const data = this.upsideDown ? reverseRows(await reading, height) : await reading;
    await host.keep?.({ device: surface.patcher.device, width, height, format, data });
    this.#kept = true;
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
