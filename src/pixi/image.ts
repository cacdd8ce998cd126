import type {
  Container,
  FederatedPointerEvent,
  Texture,
  TextureSource,
  WebGPURenderer,
} from 'pixi.js';
import type { Edited, EngineImage, EngineTexture, Sample } from '../adopt/engine.ts';
import { bitmapOf, imageDataOf, overwrite, survivesAsBitmap } from '../adopt/keep.ts';
import { checkUv } from '../adopt/texel.ts';
import type { SourceImage, TexelImage } from '../api/options.ts';
import { FORMATS, type Format } from '../common/formats.ts';
import { toStorageLayout } from '../common/texels.ts';
import { suspendCollection } from './collection.ts';
import { coordinatesAt } from './hits.ts';
import { labelOf } from './textures.ts';

/** For each premultiplied array that has replaced a straight image, the texels with straight alpha. */
const straightTexels = new WeakMap<object, TexelImage>();

/** Multiplies the colour of RGBA bytes by their alpha, in place. */
function premultiply(data: Edited['data']): void {
  for (let i = 0; i < data.length; i++) {
    if (i % 4 < 3) data[i] = Math.round((data[i] * data[i | 3]) / 255);
  }
}

/** A `TextureSource`, which has one GPU texture for all the frames that are cut from it. */
export class PixiImage implements EngineImage<Container> {
  readonly label: string;
  readonly keep: EngineImage['keep'];
  readonly #renderer: WebGPURenderer;
  readonly #first: Texture;
  readonly #source: TextureSource;
  #unhook: (() => void) | undefined;

  constructor(renderer: WebGPURenderer, texture: Texture) {
    this.label = labelOf(texture);
    this.#renderer = renderer;
    this.#first = texture;
    this.#source = texture.source;
    // A canvas is the app's to draw on, and stays its image.
    this.keep = 'resizeCanvas' in texture.source ? undefined : (edited) => this.#keep(edited);
  }

  get mips(): boolean {
    return this.#source.mipLevelCount > 1;
  }

  /** PixiJS takes every texture for premultiplied unless told. Floats and masks count as data. */
  get #premultiplied(): boolean {
    const { alphaMode, format } = this.#source;
    return alphaMode !== 'no-premultiply-alpha' && /^(rgba|bgra)8unorm/.test(format);
  }

  /** Whether it is the upload that premultiplies, so that the resource has straight alpha. */
  get #convertsOnUpload(): boolean {
    const { alphaMode, uploadMethodId } = this.#source;
    return alphaMode === 'premultiply-alpha-on-upload' && uploadMethodId === 'image';
  }

  get decoded(): SourceImage | undefined {
    const { resource } = this.#source;
    return this.#convertsOnUpload ? resource : straightTexels.get(resource);
  }

  upload(): EngineTexture {
    this.#renderer.texture.initSource(this.#source);
    return this.gpuTextures()[0];
  }

  gpuTextures(): EngineTexture[] {
    const data = this.#source._gpuData[this.#renderer.uid] as { gpuTexture?: GPUTexture } | null;
    const texture = data?.gpuTexture;
    return texture ? [{ texture, flipped: false, premultiplied: this.#premultiplied }] : [];
  }

  attach(overwritten: (theirs: EngineTexture) => void): void {
    const source = this.#source;
    const updated = (): void => this.gpuTextures().forEach(overwritten);
    // PixiJS would upload the old image when it next draws, and tells nobody of that.
    const unloaded = (): void =>
      queueMicrotask(() => {
        if (!this.#unhook || source.destroyed || !this.#renderer.texture) return;
        this.upload();
        // The renderer has subscribed again, and must be heard first.
        source.off('update', updated).on('update', updated);
        updated();
      });
    const resumeCollection = suspendCollection(source);
    source.on('update', updated).on('unload', unloaded);
    this.#unhook = () => {
      resumeCollection();
      source.off('update', updated).off('unload', unloaded);
    };
  }

  detach(): void {
    this.#unhook?.();
    this.#unhook = undefined;
  }

  sample(hit: object): Sample | undefined {
    const source = this.#source;
    if (source.destroyed) return undefined;
    const { target, global } = hit as FederatedPointerEvent;
    const at = global
      ? target && coordinatesAt(target, global, source)
      : this.#first.textureMatrix.mapCoord.apply(checkUv(hit));
    if (!at) return undefined;
    const { addressModeU: wrapU = 'clamp-to-edge', addressModeV: wrapV = wrapU } = source.style;
    return { u: at.x, v: at.y, wrapU, wrapV, flipped: false };
  }

  async #keep(edited: Edited): Promise<void> {
    const source = this.#source;
    if (source.destroyed) return;
    straightTexels.get(source.resource)?.data.set(edited.data);
    if (this.#premultiplied && !this.#convertsOnUpload) premultiply(edited.data);
    if (source.uploadMethodId === 'buffer') {
      overwrite(source.resource, { ...edited, data: this.#inTextureOrder(edited.data) });
      return;
    }
    const image = imageDataOf(edited);
    if (!image) return;
    if (await survivesAsBitmap(edited.device, image)) {
      const bitmap = await bitmapOf(image);
      if (!source.destroyed) source.resource = bitmap;
    } else if (!source.destroyed) {
      this.#keepAsBuffer(edited);
    }
  }

  /**
   * Has the source upload an array, as a `BufferImageSource` does. An img element would not do:
   * PixiJS draws it on a 2D canvas first, which premultiplies.
   */
  #keepAsBuffer({ width, height, data }: Edited): void {
    const straight = this.#convertsOnUpload && { width, height, data: data.slice() };
    if (straight) premultiply(data);
    // `update()` takes the source's size from its resource.
    const resource = Object.assign(this.#inTextureOrder(data), { width, height });
    if (straight) straightTexels.set(resource, straight);
    Object.assign(this.#source, {
      resource,
      uploadMethodId: 'buffer',
      // The range of texels that an upload copies.
      _updateStart: 0,
      _updateEnd: Infinity,
    });
  }

  #inTextureOrder(rgba: Edited['data']): Edited['data'] {
    const { format } = this.#source;
    if (!format.startsWith('bgra')) return rgba;
    // Swapping red and blue is its own inverse.
    return toStorageLayout(rgba, FORMATS[format as Format]) as Edited['data'];
  }
}
