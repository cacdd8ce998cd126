import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { unzipSync } from 'fflate';
import { BLENDS, type Blend } from '../../common/blends.ts';
import { PatchError } from '../../common/errors.ts';
import { clamp, MIB } from '../../common/numbers.ts';
import type { Size } from '../../common/rect.ts';
import { type Bytes, damaged, tagAt, unsupported, viewOf } from '../../image/file.ts';
import { MAX_FILE_BYTES } from '../../image/input.ts';
import { loadImage } from '../../image/load.ts';
import { MAX_DEFLATE_RATIO } from '../../image/zlib.ts';
import {
  checkLayerCount,
  checkNesting,
  type FileLayer,
  type FileMask,
  type Job,
  type LayeredFile,
  type Picture,
} from './document.ts';
import { KIND, MASK_OP, OPS, VERSION } from './ora.ts';
import { decodedPicture, maskOf } from './pictures.ts';

const MAX_XML_BYTES = 4 * MIB;
/** A layer of ours takes up to three elements: itself, its mask, and a stack round both. */
const ELEMENTS_A_LAYER = 3;

const BLEND_OF = new Map<string, Blend>([
  ...Object.entries(OPS).map(([blend, op]) => [op, blend as Blend] as const),
  ['svg:exclusion', 'exclusion'],
  ['svg:add', 'add'],
  ['krita:add', 'linear-dodge'],
]);

/** One file of the archive, which is refused by its declared size before it is inflated. */
function entryOf(bytes: Bytes, name: string, most = MAX_FILE_BYTES): Bytes | undefined {
  let found = false;
  const filter = (entry: { name: string; size: number; originalSize: number }): boolean => {
    if (found || entry.name !== name) return false;
    if (entry.originalSize > most)
      throw new PatchError(
        'limit',
        `The ${KIND} file's ${name} has ${entry.originalSize} bytes; the limit is ${most}.`,
      );
    if (entry.originalSize > Math.min(entry.size, bytes.length) * MAX_DEFLATE_RATIO)
      throw damaged(KIND, `${name} is too short for its size`);
    found = true;
    return true;
  };
  try {
    return Object.values(unzipSync(bytes, { filter }))[0] as Bytes | undefined;
  } catch (cause) {
    if (cause instanceof PatchError) throw cause;
    throw damaged(
      KIND,
      `its archive is truncated or cannot be read (${(cause as Error).message})`,
      cause,
    );
  }
}

function imageElementOf(bytes: Bytes): XmlElement {
  const xml = entryOf(bytes, 'stack.xml', MAX_XML_BYTES);
  if (!xml) {
    const found = entryOf(bytes, 'maindoc.xml')
      ? "Krita's own KRA"
      : 'a ZIP archive with no stack.xml';
    throw new PatchError('bad-image', `The file is ${found}; pass an OpenRaster or PSD file.`);
  }
  try {
    return parseXml(new TextDecoder().decode(xml)).root as XmlElement;
  } catch (cause) {
    throw damaged(
      KIND,
      `its stack.xml cannot be read (${(cause as Error).message.split('\n')[0]})`,
      cause,
    );
  }
}

/** Top first. */
const elementsIn = ({ children }: XmlElement): XmlElement[] =>
  children.filter((it) => it instanceof XmlElement);

function numberOf({ attributes }: XmlElement, name: string, usual?: number): number {
  const text = attributes[name]?.trim();
  const value = text ? Number(text.replace(',', '.')) : usual;
  if (Number.isFinite(value)) return value as number;
  throw damaged(KIND, `its ${name} is ${JSON.stringify(text ?? '')}, and no number`);
}

const isMask = ({ name, attributes }: XmlElement): boolean =>
  name === 'layer' && attributes['composite-op'] === MASK_OP;

class Reader {
  /** Whether a PNG has more than 8 bits. It is known once all the layers are listed. */
  float = false;
  readonly #bytes: Bytes;
  readonly #job: Job;
  /** By name in the archive. */
  readonly #sizes = new Map<string, Size>();
  #elements = 0;

  constructor(bytes: Bytes, job: Job) {
    this.#bytes = bytes;
    this.#job = job;
  }

  /** Only its header is read now. None if the archive has no such PNG. */
  async picture(src: string, x = 0, y = 0, asMask = false): Promise<Picture | undefined> {
    await this.#job.pause();
    if (!this.#sizes.has(src)) {
      const png = entryOf(this.#bytes, src);
      if (!png || png.length < 25 || tagAt(png, 1, 3) !== 'PNG') return undefined;
      this.#sizes.set(src, { width: viewOf(png).getUint32(16), height: viewOf(png).getUint32(20) });
      this.float ||= png[24] === 16;
    }
    return decodedPicture({ x, y, ...(this.#sizes.get(src) as Size) }, async () => {
      const format = this.float ? 'rgba32float' : 'rgba8unorm';
      const { data } = await loadImage(entryOf(this.#bytes, src) as Bytes, {
        format,
        signal: this.#job.signal,
      }).catch((cause) => {
        throw cause?.code === 'bad-image'
          ? new PatchError('bad-image', `In the ${KIND} file's ${src}: ${cause.message}`, { cause })
          : cause;
      });
      return asMask ? maskOf(data, 3) : data;
    });
  }

  /** `isolated` is whether they are composited on a clear canvas. */
  async layers(
    elements: readonly XmlElement[],
    depth: number,
    isolated: boolean,
  ): Promise<FileLayer[]> {
    const layers: FileLayer[] = [];
    for (const element of elements.toReversed()) {
      const layer = await this.#layer(element, depth);
      if (!layer) continue;
      const { attributes } = element;
      const [base, ...rest] = layers;
      // Keeping the alpha of what lies below is clipping, if that is one plain layer.
      const onOne =
        isolated &&
        base?.opacity === 1 &&
        base.visible &&
        !base.mask &&
        rest.every((it) => it.clipped);
      if (attributes['alpha-preserve'] !== 'true' || attributes['texpatch:clipped'] || onOne) {
        layers.push({ ...layer, clipped: attributes['alpha-preserve'] === 'true' });
      } else {
        if (layer.blend !== 'over' && layer.blend !== 'atop')
          this.#job.warn(
            `The layer "${layer.name}" inherits alpha along with a blend, which is not kept.`,
          );
        layers.push({ ...layer, blend: layer.blend === 'over' ? 'atop' : layer.blend });
      }
      if (attributes['texpatch:wraps']) layers.push(...this.#unwrapped(layers.pop() as FileLayer));
    }
    return layers;
  }

  /** A stack of ours that stands for one layer, with its mask and the layers that are clipped to it. */
  #unwrapped(stack: FileLayer): FileLayer[] {
    const [base, ...clipped] = stack.layers ?? [];
    const { visible, opacity, blend, mask } = stack;
    return base
      ? [{ ...base, visible, opacity, blend, mask, clipped: stack.clipped }, ...clipped]
      : [];
  }

  #blendOf({ attributes }: XmlElement, name: string): Blend {
    const { 'texpatch:blend': own = '', 'composite-op': op = OPS.over as string } = attributes;
    const blend = Object.hasOwn(BLENDS, own) ? (own as Blend) : BLEND_OF.get(op);
    if (!blend)
      this.#job.warn(
        `The layer "${name}" has the blend ${op}, which is not kept. It is laid over.`,
      );
    return blend ?? 'over';
  }

  async #pictureOf(element: XmlElement, asMask = false): Promise<Picture | undefined> {
    const { src = '', name = src } = element.attributes;
    const [x, y] = ['x', 'y'].map((it) =>
      clamp(Math.round(numberOf(element, it, 0)), -(2 ** 30), 2 ** 30),
    );
    const picture = await this.picture(src, x, y, asMask);
    if (picture) return picture;
    if (!entryOf(this.#bytes, src))
      throw damaged(KIND, `it lacks "${src}", the image of the layer "${name}"`);
    this.#job.warn(`The layer "${name}" is no PNG, and is left empty.`);
    return undefined;
  }

  async #mask(element: XmlElement): Promise<FileMask> {
    const value = clamp(Math.round(numberOf(element, 'texpatch:value', 0)), 0, 255);
    if (numberOf(element, 'opacity', 1) < 1)
      this.#job.warn(`The mask "${element.attributes.name}" has an opacity, which is not kept.`);
    return {
      value,
      enabled: element.attributes.visibility !== 'hidden',
      picture: await this.#pictureOf(element, true),
    };
  }

  #colourOf({ attributes }: XmlElement): number[] | undefined {
    const colour = attributes['texpatch:color']?.split(' ').map(Number);
    const isValue = (it: number): boolean =>
      this.float ? Math.abs(it) < 2 ** 127 : it === (it & 255);
    if (!colour || (colour.length === 4 && colour.every(isValue))) return colour;
    throw damaged(KIND, `the layer "${attributes.name}" has no colour that can be read`);
  }

  async #layer(element: XmlElement, depth: number): Promise<FileLayer | undefined> {
    const { attributes } = element;
    const { name = element.name === 'stack' ? 'Group' : 'Layer' } = attributes;
    checkLayerCount(KIND, Math.ceil(++this.#elements / ELEMENTS_A_LAYER));
    if (element.name !== 'stack' && element.name !== 'layer') {
      this.#job.warn(`The ${element.name} "${name}" is not kept.`);
      return undefined;
    }
    const common = {
      name,
      visible: attributes.visibility !== 'hidden',
      opacity: clamp(numberOf(element, 'opacity', 1), 0, 1),
      blend: this.#blendOf(element, name),
      clipped: false,
      alphaLocked: attributes['texpatch:alpha-locked'] === 'true',
      passThrough: false,
    };
    if (element.name === 'layer') {
      const picture = await this.#pictureOf(element);
      const color = this.#colourOf(element);
      return { ...common, color, picture: color ? undefined : picture };
    }

    const inner = depth + (attributes['texpatch:wraps'] ? 0 : 1);
    checkNesting(KIND, inner);
    const elements = elementsIn(element);
    // The standard isolates any stack that has an opacity or a blend.
    const passes =
      attributes.isolation === 'auto' && common.opacity === 1 && common.blend === 'over';
    const mask =
      !passes && elements.length > 0 && isMask(elements[0])
        ? await this.#mask(elements.shift() as XmlElement)
        : undefined;
    const passThrough = passes || attributes['texpatch:pass-through'] === 'true';
    return { ...common, passThrough, mask, layers: await this.layers(elements, inner, !passes) };
  }
}

export async function readOra(bytes: Bytes, job: Job): Promise<LayeredFile> {
  const image = imageElementOf(bytes);
  const root = elementsIn(image).find(({ name }) => name === 'stack');
  if (!root) throw damaged(KIND, 'its stack.xml has no stack');
  if (numberOf(image, 'texpatch:version', VERSION) > VERSION)
    throw unsupported(KIND, 'the attributes of a later texpatch', 'Update texpatch.');
  const [width, height] = ['w', 'h'].map((it) => Math.round(numberOf(image, it)));
  const reader = new Reader(bytes, job);
  const picture = await reader.picture('mergedimage.png');
  const layers = await reader.layers(elementsIn(root), 0, true);
  const fits = picture?.rect.width === width && picture.rect.height === height;
  return {
    width,
    height,
    float: reader.float,
    layers,
    composite: fits ? { picture, clear: true } : undefined,
  };
}
