import { stateOf } from '../api/editable.ts';
import { type Patcher, runtimeOf, type Surface } from '../api/patcher.ts';
import { noMoreOptions, refuse } from '../check/values.ts';
import type { Texels } from '../common/texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { EngineImage } from './engine.ts';
import { type Reading, surfaceFor } from './surface.ts';
import { type TexelPosition, texelUnder } from './texel.ts';
import { type MirrorTarget, TextureMirror } from './texture-mirror.ts';

const bySurface = new WeakMap<Surface, Adoption>();

/** An engine's image and its surface, from `adopt` to `release`. */
export class Adoption implements MirrorTarget {
  readonly image: EngineImage;
  readonly upsideDown: boolean;
  readonly level = 0;
  readonly surface: Surface;
  readonly #runtime: Runtime;
  readonly #state: SurfaceState;
  readonly #mirror: TextureMirror;
  /** Whether an earlier adoption left edits that the engine's image lacks. */
  readonly #inherited: boolean;
  #edited = false;
  #kept = false;
  #released: Promise<void> | undefined;

  constructor(
    patcher: Patcher,
    image: EngineImage,
    reading: Reading,
    previous: Adoption | undefined,
  ) {
    this.#inherited = previous?.outdated ?? false;
    this.image = image;
    this.upsideDown = reading.upsideDown ?? false;
    this.surface = surfaceFor(patcher, image, reading, this.#inherited);
    this.#state = stateOf(this.surface);
    this.#runtime = runtimeOf(patcher);
    this.#mirror = new TextureMirror(this.#runtime, this.#state, this);
    // If memory runs out before the surface has its texels, its zeros must never reach the engine.
    this.#state.bases.push(this.#runtime.log.recording);
    this.#state.listeners.add(() => {
      this.#edited = true;
    });
    // A lost device destroys no surface, and an engine that gets a new one goes on using the image.
    const destroyed = new Promise<void>((resolve) => this.#state.onDestroy.add(resolve));
    this.#runtime.lifetime.wait(destroyed).catch(() => image.detach());
    bySurface.set(this.surface, this);
  }

  static of(surface: Surface): Adoption {
    return bySurface.get(surface) ?? refuse('surface', surface, 'one that adopt() returned');
  }

  get ended(): boolean {
    return this.#state.destroyed || this.#runtime.lifetime.ended;
  }

  /** Whether the engine's textures have edits that its image lacks. */
  get outdated(): boolean {
    return (this.#inherited || this.#edited) && !this.#kept;
  }

  texelAt(hit: unknown, slot?: string): TexelPosition | undefined {
    return texelUnder(this, this.#state.check(), hit, slot);
  }

  async release(): Promise<void> {
    if (!this.ended) {
      this.#runtime.checkNotEncoding('release');
      this.#released = this.#giveBack();
    }
    this.image.detach();
    await this.#released;
  }

  /** For one that has ended: waits until the engine has all its edits. */
  async flush(): Promise<void> {
    await Promise.allSettled([this.#released]);
    // A surface that was only destroyed may have commands waiting.
    if (this.#mirror.stale.list.length > 0 && !this.#runtime.lifetime.ended)
      this.surface.patcher.submit();
  }

  async #giveBack(): Promise<void> {
    const { surface, image } = this;
    const { width, height, format } = this.#state;
    const reading = this.outdated && image.keep ? surface.read() : undefined;
    surface.destroy();
    surface.patcher.submit();
    if (!reading) return;
    const data = this.upsideDown ? reverseRows(await reading, height) : await reading;
    await image.keep?.({ device: surface.patcher.device, width, height, format, data });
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
export async function release(surface: Surface, ...surplus: []): Promise<void> {
  noMoreOptions('release', surplus);
  await Adoption.of(surface).release();
}
