import type { Layer, LayerMaskData, PixelData } from 'ag-psd';
import { checkLimit } from '../../check/values.ts';
import { type Rect, whole } from '../../common/rect.ts';
import { MAX_FILE_BYTES } from '../../image/input.ts';
import {
  areaOf,
  type FileLayer,
  type Job,
  type LayeredFile,
  type Picture,
  texelsOfFile,
} from './document.ts';
import type { WriteFile } from './encode.ts';
import { bandsOf, fullOf } from './pictures.ts';
import { type Extras, importPsd, MODES, xmpOf } from './psd.ts';

/** A larger document is a PSB. */
const MAX_PSD_SIDE = 30000;

const edgesOf = ({ x, y, width, height }: Rect) => ({
  left: x,
  top: y,
  right: x + width,
  bottom: y + height,
});

class Writer {
  readonly extras: Record<number, Extras> = {};
  /** Every picture so far. Those of a float stack are floats, until all are known to fit 16 bits. */
  readonly pixels: PixelData[] = [];
  readonly #file: LayeredFile;
  readonly #job: Job;
  readonly #count: (texels: number) => void;
  #ids = 0;

  constructor(file: LayeredFile, job: Job, count: (texels: number) => void) {
    this.#file = file;
    this.#job = job;
    this.#count = count;
  }

  /** A mask becomes grey RGBA. */
  async pixelsOf({ rect, open }: Picture): Promise<PixelData> {
    const { float } = this.#file;
    const data = new (float ? Float32Array : Uint8ClampedArray)(4 * areaOf(rect));
    const rowsOf = await open();
    for (const band of bandsOf(rect)) {
      const [texels, start] = [await rowsOf(band), 4 * (band.y - rect.y) * rect.width];
      const scale = (float ? 1 : 255) / fullOf(texels);
      if (texels.length > areaOf(band)) data.set(texels, start);
      else for (let i = 0; i < 4 * texels.length; i++) data[start + i] = texels[i >> 2] * scale;
      this.#count(areaOf(band));
      await this.#job.pause();
    }
    const pixels = { width: rect.width, height: rect.height, data };
    this.pixels.push(pixels);
    return pixels;
  }

  async layers(layers: readonly FileLayer[]): Promise<Layer[]> {
    const written: Layer[] = [];
    for (const layer of layers) written.push(await this.#layer(layer));
    return written;
  }

  async #placed(picture: Picture | undefined): Promise<Layer & LayerMaskData> {
    return picture ? { ...edgesOf(picture.rect), imageData: await this.pixelsOf(picture) } : {};
  }

  async #layer(layer: FileLayer): Promise<Layer> {
    const { name, blend, opacity, mask, layers } = layer;
    const id = ++this.#ids;
    const mode = layer.passThrough ? 'pass through' : MODES[blend];
    if (!mode)
      this.#job.warn(
        `PSD lacks ${blend}, the blend of the layer "${name}". Other programs will lay it over.`,
      );
    if (layer.color) this.#job.warn(`The fill layer "${name}" is saved as texels.`);
    this.extras[id] = { opacity, ...(!mode && { blend }) };
    return {
      id,
      name,
      opacity,
      hidden: !layer.visible,
      blendMode: mode ?? 'normal',
      clipping: layer.clipped,
      transparencyProtected: layer.alphaLocked,
      ...(layers ? { children: await this.layers(layers) } : await this.#placed(layer.picture)),
      ...(mask && {
        mask: {
          ...(await this.#placed(this.#maskPicture(layer))),
          defaultColor: mask.value < 128 ? 0 : 255,
          disabled: !mask.enabled,
        },
      }),
    };
  }

  /** Outside its picture a PSD's mask is black or white. Any other must be written whole. */
  #maskPicture({ mask }: FileLayer): Picture | undefined {
    if (!mask || mask.value % 255 === 0) return mask?.picture;
    const plain = async () => (band: Rect) => new Uint8Array(areaOf(band)).fill(mask.value);
    return {
      rect: whole(this.#file),
      open: mask.picture?.open ?? plain,
    };
  }
}

export const writePsd: WriteFile = async (file, job, count) => {
  const { width, height, float } = file;
  const composite = file.composite?.picture as Picture;
  checkLimit(
    "The PSD's size before compression",
    texelsOfFile(file) * (float ? 16 : 4),
    MAX_FILE_BYTES,
    'Save it as OpenRaster.',
  );
  const library = await importPsd();

  const writer = new Writer(file, job, count);
  const children = await writer.layers(file.layers);
  const imageData = await writer.pixelsOf(composite);
  // Photoshop takes 32 bits to be linear light, so those are for highlights alone.
  const fits = float && writer.pixels.every(({ data }) => data.every((it) => it >= 0 && it <= 1));
  for (const pixels of fits ? writer.pixels : []) {
    pixels.data = new Uint16Array(pixels.data.map((it) => Math.round(it * 65535)));
    await job.pause();
  }
  const bitsPerChannel = fits ? 16 : float ? 32 : 8;
  const imageResources = { xmpMetadata: xmpOf(writer.extras) };
  const options = { noBackground: true, psb: Math.max(width, height) > MAX_PSD_SIDE };
  const bytes = library.writePsd(
    { width, height, bitsPerChannel, children, imageData, imageResources },
    options,
  );
  return new Blob([bytes], { type: 'image/vnd.adobe.photoshop' });
};
