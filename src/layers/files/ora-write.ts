import { strToU8, zipSync } from 'fflate';
import { checkLimit } from '../../check/values.ts';
import { type Rect, type Size, union, whole } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import type { Bytes } from '../../image/file.ts';
import { MAX_FILE_BYTES } from '../../image/input.ts';
import { PngWriter } from '../../image/png/writer.ts';
import { clipRuns, coversAll } from '../tree.ts';
import {
  allIn,
  areaOf,
  type FileLayer,
  type FileMask,
  type Job,
  type LayeredFile,
  type Picture,
  PLAIN_LAYER,
  picturesOf,
} from './document.ts';
import type { WriteFile } from './encode.ts';
import { MASK_OP, MIME_TYPE, NAMESPACE, OPS, VERSION } from './ora.ts';
import { bandsOf, fullOf } from './pictures.ts';

type Attributes = Record<string, string | number | boolean | undefined>;

const THUMBNAIL_SIDE = 256;
/** An image cannot be empty, so a layer with nothing on it has this. */
const ONE_TEXEL = { x: 0, y: 0, width: 1, height: 1 };
/** What XML cannot hold, even as a reference. */
const NO_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string): string =>
  text.replace(NO_XML, '\ufffd').replace(/[<>&"\t\n\r]/g, (it) => `&#${it.charCodeAt(0)};`);

function element(name: string, attributes: Attributes, children: readonly string[] = []): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined || value === false ? [] : ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${pairs.join('')}>${children.map((it) => `\n${it}`).join('')}</${name}>`;
}

/** A mask as the alpha of white, over all of `rect`. */
function maskImage({ value, picture }: FileMask, rect: Rect): Picture {
  const open: Picture['open'] = async () => {
    const rowsOf = await picture?.open();
    return async (band) => {
      const mask = rowsOf && (await rowsOf(band));
      const rgba = new Uint8Array(4 * areaOf(band)).fill(255);
      for (let i = 0; i < areaOf(band); i++) rgba[4 * i + 3] = mask ? mask[i] : value;
      return rgba;
    };
  };
  return { rect, open };
}

/** Gathers the nearest texels of a picture's bands. */
class Thumbnail {
  readonly rect: Rect;
  readonly texels: Uint8ClampedArray<ArrayBuffer>;
  readonly #step: number;

  constructor({ width, height }: Size) {
    this.#step = Math.max(1, Math.max(width, height) / THUMBNAIL_SIDE);
    const side = (full: number): number => Math.max(1, Math.floor(full / this.#step));
    this.rect = whole({ width: side(width), height: side(height) });
    this.texels = new Uint8ClampedArray(4 * areaOf(this.rect));
  }

  add(band: Rect, rgba: Texels): void {
    const { width, height } = this.rect;
    for (
      let y = Math.ceil(band.y / this.#step);
      y < height && y * this.#step < band.y + band.height;
      y++
    ) {
      const row = (Math.floor(y * this.#step) - band.y) * band.width;
      for (let i = 0; i < 4 * width; i++)
        this.texels[4 * y * width + i] =
          (rgba[4 * (row + Math.floor((i >> 2) * this.#step)) + (i & 3)] * 255) / fullOf(rgba);
    }
  }
}

class Writer {
  readonly entries: Record<string, Bytes> = { mimetype: strToU8(MIME_TYPE) as Bytes };
  readonly #file: LayeredFile;
  readonly #job: Job;
  readonly #count: (texels: number) => void;
  #bytes = 0;

  constructor(file: LayeredFile, job: Job, count: (texels: number) => void) {
    this.#file = file;
    this.#job = job;
    this.#count = count;
  }

  /** Floats take 16 bits. `see` gets each band. */
  async png(
    path: string,
    picture: Picture,
    see?: (band: Rect, rgba: Texels) => void,
  ): Promise<void> {
    const rowsOf = await picture.open();
    let writer: PngWriter | undefined;
    try {
      for (const band of bandsOf(picture.rect)) {
        const rgba = await rowsOf(band);
        const full = fullOf(rgba);
        writer ??= new PngWriter(picture.rect, {
          channels: 4,
          places: [0, 1, 2, 3],
          full,
          bitDepth: full === 1 ? 16 : 8,
        });
        see?.(band, rgba);
        await writer.write(rgba, this.#job.pause);
        this.#count(areaOf(band));
      }
    } catch (error) {
      await writer?.abandon();
      throw error;
    }
    const blob = await (writer as PngWriter).finish();
    this.#bytes += blob.size;
    checkLimit("The file's size", this.#bytes, MAX_FILE_BYTES, 'Merge some layers.');
    this.entries[path] = new Uint8Array(await blob.arrayBuffer());
  }

  /** Top first. */
  async elements(layers: readonly FileLayer[]): Promise<string[]> {
    const elements: string[] = [];
    for (const [base, ...clipped] of clipRuns(layers))
      elements.unshift(await this.#run({ ...base, clipped: false }, clipped));
    return elements;
  }

  /** OpenRaster has no masks and no clipping. So a layer with either is wrapped in a stack, which has its blend and opacity. */
  async #run(base: FileLayer, clipped: readonly FileLayer[]): Promise<string> {
    const { name, mask, layers } = base;
    const blends = allIn(layers ?? []).some(({ blend }) => blend !== 'over');
    if (base.passThrough && clipped.length === 0 && blends && (mask || base.opacity < 1))
      this.#job.warn(
        `The group "${name}" passes through with an opacity or a mask. Other programs will isolate it.`,
      );
    if (!mask && clipped.length === 0) return this.#content(base, this.#styleOf(base));

    const children = [await this.#content(base, this.#styleOf({ ...PLAIN_LAYER, name }))];
    for (const layer of clipped) children.unshift(await this.#run(layer, []));
    if (mask) children.unshift(await this.#mask(base, mask));
    return element(
      'stack',
      { ...this.#styleOf(base), isolation: 'isolate', 'texpatch:wraps': true },
      children,
    );
  }

  #styleOf({ name, visible, opacity, blend, clipped }: FileLayer): Attributes {
    const op = clipped && blend === 'over' ? OPS.atop : OPS[blend];
    if (!op?.startsWith('svg:'))
      this.#job.warn(
        `OpenRaster lacks ${blend}, the blend of the layer "${name}". Other programs${op ? ' than Krita' : ''} will lay it over.`,
      );
    return {
      name,
      visibility: visible ? 'visible' : 'hidden',
      opacity,
      'composite-op': op ?? OPS.over,
      'alpha-preserve': clipped,
      'texpatch:clipped': clipped,
      'texpatch:blend': (!op || op !== OPS[blend]) && blend,
    };
  }

  async #content(layer: FileLayer, style: Attributes): Promise<string> {
    const { name, layers, passThrough, color, alphaLocked } = layer;
    if (layers) {
      const own = {
        isolation: passThrough && !layer.clipped ? 'auto' : 'isolate',
        'texpatch:pass-through': passThrough,
      };
      return element('stack', { ...style, ...own }, await this.elements(layers));
    }
    const clear = this.#file.float ? new Float32Array(4) : new Uint8Array(4);
    const { picture = { rect: ONE_TEXEL, open: async () => () => clear } } = layer;
    let clamped = false;
    const place = await this.#image(picture, (_, rgba) => {
      clamped ||= rgba instanceof Float32Array && rgba.some((it) => !(it >= 0 && it <= 1));
    });
    if (clamped && !color)
      this.#job.warn(
        `The layer "${name}" has values beyond 0 to 1, which are clamped. A PSD keeps them.`,
      );
    return element('layer', {
      ...style,
      ...place,
      'texpatch:color': color?.join(' '),
      'texpatch:alpha-locked': alphaLocked,
    });
  }

  /** To other programs a mask is clear outside its image, so that covers all that the layer has. */
  async #mask(layer: FileLayer, mask: FileMask): Promise<string> {
    const everywhere = allIn([layer]).some(({ blend }) => coversAll(blend));
    const rects = everywhere ? [whole(this.#file)] : picturesOf([layer]).map(({ rect }) => rect);
    const place = await this.#image(
      maskImage(mask, rects.length > 0 ? rects.reduce(union) : ONE_TEXEL),
    );
    const visibility = mask.enabled ? 'visible' : 'hidden';
    return element('layer', {
      name: `${layer.name} (mask)`,
      visibility,
      'composite-op': MASK_OP,
      ...place,
      'texpatch:value': mask.value,
    });
  }

  async #image(picture: Picture, see?: (band: Rect, rgba: Texels) => void): Promise<Attributes> {
    const src = `data/${Object.keys(this.entries).length}.png`;
    await this.png(src, picture, see);
    return { src, x: picture.rect.x, y: picture.rect.y };
  }
}

export const writeOra: WriteFile = async (file, job, count) => {
  const writer = new Writer(file, job, count);
  const stack = element('stack', {}, await writer.elements(file.layers));
  const own = { 'xmlns:texpatch': NAMESPACE, 'texpatch:version': VERSION };
  const image = element('image', { version: '0.0.6', w: file.width, h: file.height, ...own }, [
    stack,
  ]);
  writer.entries['stack.xml'] = strToU8(
    `<?xml version="1.0" encoding="UTF-8"?>\n${image}\n`,
  ) as Bytes;

  const thumbnail = new Thumbnail(file);
  await writer.png('mergedimage.png', file.composite?.picture as Picture, (band, rgba) =>
    thumbnail.add(band, rgba),
  );
  const open = async () => () => new Uint8Array(thumbnail.texels.buffer);
  await writer.png('Thumbnails/thumbnail.png', { rect: thumbnail.rect, open });
  // PNGs are deflated already, and the first entry must not be.
  return new Blob([zipSync(writer.entries, { level: 0 }) as Bytes], { type: MIME_TYPE });
};
