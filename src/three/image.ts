import {
  ClampToEdgeWrapping,
  type DataTexture,
  type Intersection,
  type Mesh,
  MirroredRepeatWrapping,
  type Object3D,
  type Texture,
  Vector2,
  type WebGPURenderer,
  type Wrapping,
} from 'three/webgpu';
import type { Edited, EngineImage, EngineTexture, Sample } from '../adopt/engine.ts';
import { bitmapOf, elementOf, imageDataOf, overwrite, survivesAsBitmap } from '../adopt/keep.ts';
import { SlotChoice, valueAt } from '../adopt/slot.ts';
import { checkUv, type Uv } from '../adopt/texel.ts';
import { kindOf } from '../check/values.ts';
import { labelOf, materialsOf, texturesAround, texturesIn, texturesOf } from './textures.ts';
import { watchUploads } from './uploads.ts';

/** The part of three.js's WebGPU backend that its declarations leave out. */
interface Backend {
  readonly device?: GPUDevice | null;
  has(texture: Texture): boolean;
  get(texture: Texture): Partial<{ texture: GPUTexture; initialized: boolean; version: number }>;
}

export const backendOf = (renderer: WebGPURenderer): Backend =>
  renderer.backend as unknown as Backend;

export const isUploaded = (renderer: WebGPURenderer, texture: Texture): boolean =>
  backendOf(renderer).has(texture) && backendOf(renderer).get(texture).version === texture.version;

function addressMode(wrap: Wrapping): GPUAddressMode {
  if (wrap === ClampToEdgeWrapping) return 'clamp-to-edge';
  return wrap === MirroredRepeatWrapping ? 'mirror-repeat' : 'repeat';
}

/** A raycast reports the first two UV channels. The others follow from the face. */
function uvOf(hit: Intersection, channel: number): Uv | undefined {
  if (channel < 2) return channel === 0 ? hit.uv : hit.uv1;
  const { face, barycoord } = hit;
  const uvs = (hit.object as Mesh).geometry.getAttribute(`uv${channel}`);
  if (!face || !barycoord || !uvs) return undefined;
  const mix = (axis: number): number =>
    uvs.getComponent(face.a, axis) * barycoord.x +
    uvs.getComponent(face.b, axis) * barycoord.y +
    uvs.getComponent(face.c, axis) * barycoord.z;
  return { x: mix(0), y: mix(1) };
}

/** A texture's `source`. three.js makes a GPU texture for each `Texture` that shares it. */
export class ThreeImage implements EngineImage<Object3D | Texture, Texture> {
  readonly label: string;
  readonly keep: EngineImage['keep'];
  readonly #renderer: WebGPURenderer;
  readonly #first: Texture;
  readonly #choice: SlotChoice<Texture>;
  readonly #source: Texture['source'];
  readonly #textures = new Set<Texture>();
  readonly #unhooks: (() => void)[] = [];
  #overwritten: ((theirs: EngineTexture) => void) | undefined;

  constructor(
    renderer: WebGPURenderer,
    texture: Texture,
    object: Object3D | Texture,
    slots: readonly string[],
  ) {
    this.label = labelOf(texture);
    this.#renderer = renderer;
    this.#first = texture;
    this.#choice = new SlotChoice(slots, texture);
    this.#source = texture.source;
    // A canvas is the app's to draw on, and stays its image.
    const canvas = kindOf(texture.image).includes('Canvas');
    this.keep = canvas ? undefined : (edited) => this.#keep(edited);
    this.#textures.add(texture);
    this.join(object);
  }

  get decoded(): GPUCopyExternalImageSource | undefined {
    // A bitmap that the app has closed has no width.
    const image = this.#source.data as ImageBitmap | null;
    return this.#isData || !image?.width ? undefined : image;
  }

  get mips(): boolean {
    return [...this.#textures].some((it) => it.generateMipmaps || it.mipmaps.length > 1);
  }

  get #isData(): boolean {
    return (this.#first as DataTexture).isDataTexture === true;
  }

  join(object: Object3D | Texture): void {
    for (const texture of texturesAround(object)) {
      if (texture.source !== this.#source || this.#textures.has(texture)) continue;
      this.#textures.add(texture);
      if (!this.#overwritten) continue;
      this.#hook(texture);
      this.#report(texture);
    }
  }

  follow(slots: readonly string[], texture: Texture): void {
    this.#choice.follow(slots, texture);
  }

  upload(): EngineTexture {
    this.#renderer.initTexture(this.#first);
    return this.#engineTextureOf(this.#first) as EngineTexture;
  }

  gpuTextures(): EngineTexture[] {
    return [...this.#textures].flatMap((texture) => this.#engineTextureOf(texture) ?? []);
  }

  attach(overwritten: (theirs: EngineTexture) => void): void {
    this.#overwritten = overwritten;
    for (const texture of this.#textures) this.#hook(texture);
  }

  detach(): void {
    this.#overwritten = undefined;
    for (const unhook of this.#unhooks.splice(0)) unhook();
  }

  sample(hit: object, slot?: string): Sample | undefined {
    const cast = (hit as Intersection).object ? (hit as Intersection) : undefined;
    const texture = cast ? this.#shownAt(cast, slot) : this.#choice.texture;
    const uv = texture && (cast ? uvOf(cast, texture.channel) : checkUv(hit, slot));
    if (!texture || !uv) return undefined;
    if (texture.matrixAutoUpdate) texture.updateMatrix();
    const { x: u, y: v } = new Vector2(uv.x, uv.y).applyMatrix3(texture.matrix);
    const [wrapU, wrapV] = [texture.wrapS, texture.wrapT].map(addressMode);
    return { u, v, wrapU, wrapV, flipped: texture.flipY };
  }

  #shownAt({ object, face }: Intersection, slot: string | undefined): Texture | undefined {
    const { material } = object as Mesh;
    const hit = Array.isArray(material)
      ? material[face?.materialIndex ?? 0]
      : materialsOf(object)[0];
    const showing = hit ? texturesOf(hit).filter(({ source }) => source === this.#source) : [];
    return this.#choice.among(showing, (name) => texturesIn(valueAt(hit, name)), slot);
  }

  #engineTextureOf(texture: Texture): EngineTexture | undefined {
    const backend = backendOf(this.#renderer);
    if (texture.source !== this.#source || !backend.has(texture)) return undefined;
    const data = backend.get(texture);
    if (!data.initialized || !data.texture) return undefined;
    // three.js uploads plain data as it is.
    const premultiplied = texture.premultiplyAlpha && !this.#isData;
    return { texture: data.texture, flipped: texture.flipY, premultiplied };
  }

  #report(texture: Texture): void {
    const theirs = this.#engineTextureOf(texture);
    if (theirs) this.#overwritten?.(theirs);
  }

  #hook(texture: Texture): void {
    this.#unhooks.push(watchUploads(texture, () => this.#report(texture)));
  }

  async #imageOf(edited: Edited): Promise<ImageBitmap | HTMLImageElement | undefined> {
    const image = imageDataOf(edited);
    if (!image) return undefined;
    // A worker has no img elements, so there a bitmap is all that three.js can take.
    const asBitmap = typeof Image === 'undefined' || (await survivesAsBitmap(edited.device, image));
    return asBitmap ? bitmapOf(image) : elementOf(image);
  }

  async #keep(edited: Edited): Promise<void> {
    const source = this.#source;
    if (this.#isData) overwrite((source.data as DataTexture['image']).data, edited);
    else source.data = (await this.#imageOf(edited)) ?? source.data;
    // Mips that the app supplied show the old image, and would be uploaded in its place.
    for (const texture of this.#textures) {
      if (texture.mipmaps.length === 0) continue;
      texture.generateMipmaps = texture.mipmaps.length > 1;
      texture.mipmaps = [];
    }
  }
}
