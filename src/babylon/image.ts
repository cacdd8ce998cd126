import type { BaseTexture, InternalTexture, PickingInfo, WebGPUEngine } from '@babylonjs/core';
import type { EngineImage, EngineTexture, Sample } from '../adopt/engine.ts';
import { SlotChoice, valueAt } from '../adopt/slot.ts';
import { checkUv } from '../adopt/texel.ts';
import { copiesOf, labelOf, materialsOf } from './textures.ts';

/** By the value of `wrapU` or `wrapV`. */
const ADDRESS_MODES: readonly GPUAddressMode[] = ['clamp-to-edge', 'repeat', 'mirror-repeat'];

/** The image of an `InternalTexture`, and of its copies. */
export class BabylonImage implements EngineImage<unknown, BaseTexture> {
  readonly label: string;
  /** Babylon.js uploads a file once, so the edits last on the GPU. */
  readonly keep = undefined;
  readonly #engine: WebGPUEngine;
  readonly #choice: SlotChoice<BaseTexture>;
  readonly #internal: InternalTexture;
  readonly #internals = new Set<InternalTexture>();
  #overwritten: ((theirs: EngineTexture) => void) | undefined;

  constructor(engine: WebGPUEngine, texture: BaseTexture, slots: readonly string[]) {
    this.label = labelOf(texture);
    this.#engine = engine;
    this.#choice = new SlotChoice(slots, texture);
    this.#internal = texture.getInternalTexture() as InternalTexture;
    this.join();
  }

  get decoded(): GPUCopyExternalImageSource | undefined {
    return (this.#internal._dynamicTextureSource ?? undefined) as HTMLCanvasElement | undefined;
  }

  get mips(): boolean {
    return this.gpuTextures().some(({ texture }) => texture.mipLevelCount > 1);
  }

  join(): void {
    // Uploads and their mips wait in the engine's encoder, and would land on top of an edit.
    this.#engine.flushFramebuffer();
    for (const internal of copiesOf(this.#internal)) {
      const theirs = engineTextureOf(internal);
      if (!theirs || this.#internals.has(internal)) continue;
      this.#internals.add(internal);
      this.#overwritten?.(theirs);
    }
  }

  follow(slots: readonly string[], texture: BaseTexture): void {
    this.#choice.follow(slots, texture);
  }

  upload(): EngineTexture {
    return engineTextureOf(this.#internal) as EngineTexture;
  }

  gpuTextures(): EngineTexture[] {
    return [...this.#internals].flatMap((internal) => engineTextureOf(internal) ?? []);
  }

  attach(overwritten: (theirs: EngineTexture) => void): void {
    this.#overwritten = overwritten;
  }

  detach(): void {
    this.#overwritten = undefined;
  }

  sample(hit: object, slot?: string): Sample | undefined {
    const pick = (hit as PickingInfo).getTextureCoordinates ? (hit as PickingInfo) : undefined;
    const texture = pick ? this.#shownAt(pick, slot) : this.#choice.texture;
    if (!texture) return undefined;
    const channel = texture.coordinatesIndex ? `uv${texture.coordinatesIndex + 1}` : 'uv';
    const uv = pick ? pick.getTextureCoordinates(channel) : checkUv(hit, slot);
    if (!uv) return undefined;
    const { m } = texture.getTextureMatrix();
    return {
      u: m[0] * uv.x + m[4] * uv.y + m[8],
      v: m[1] * uv.x + m[5] * uv.y + m[9],
      wrapU: ADDRESS_MODES[texture.wrapU],
      wrapV: ADDRESS_MODES[texture.wrapV],
      flipped: (texture.getInternalTexture() ?? this.#internal).invertY,
    };
  }

  #shownAt(
    { pickedMesh: mesh, subMeshId }: PickingInfo,
    slot: string | undefined,
  ): BaseTexture | undefined {
    if (!mesh) return undefined;
    const materials = materialsOf(mesh);
    const index = materials.length > 1 ? mesh.subMeshes[subMeshId].materialIndex : 0;
    const material = materials[index];
    const showing = (material?.getActiveTextures() ?? []).filter((it) =>
      this.#internals.has(it.getInternalTexture() as InternalTexture),
    );
    return this.#choice.among(showing, (name) => [valueAt(material, name)], slot);
  }
}

function engineTextureOf(internal: InternalTexture): EngineTexture | undefined {
  const texture: GPUTexture | undefined = internal._hardwareTexture?.underlyingResource;
  if (!texture || !internal.isReady || internal.isCube) return undefined;
  return { texture, flipped: internal.invertY, premultiplied: internal._premulAlpha };
}
