import type { Layer, LayerMaskData, PixelData, Psd } from 'ag-psd';
import { BLENDS, type Blend } from '../../common/blends.ts';
import { between, isEmpty, type Rect, whole } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import { type Bytes, damaged, tagAt } from '../../image/file.ts';
import {
  checkNesting,
  type FileLayer,
  type FileMask,
  type Job,
  type LayeredFile,
  type Picture,
  PLAIN_LAYER,
} from './document.ts';
import { decodedPicture, maskOf } from './pictures.ts';
import { type Extras, extrasIn, importPsd, KIND, MODES } from './psd.ts';
import { CMYK, checkHeader } from './psd-header.ts';

type Library = Awaited<ReturnType<typeof importPsd>>;

/** The range of "Blend If" that lets everything through. */
const FULL_RANGE = '0,0,255,255';

const BLEND_OF = new Map(Object.entries(MODES).map(([blend, mode]) => [mode, blend as Blend]));

const rectOf = ({ left = 0, top = 0, right = 0, bottom = 0 }: Layer | LayerMaskData): Rect =>
  between(left, top, Math.max(left, right), Math.max(top, bottom));

/** Runs a call of the library, whose errors mean a bad file. */
function reading<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (cause) {
    throw damaged(KIND, `it cannot be read (${(cause as Error).message})`, cause);
  }
}

function texelsOf({ data }: PixelData): Texels {
  if (data instanceof Uint16Array) return new Float32Array(data).map((it) => it / 65535);
  return (
    data instanceof Float32Array ? data : new Uint8Array(data.buffer, data.byteOffset, data.length)
  ) as Texels;
}

/** The names of a layer's features that change the picture, and that a stack lacks. */
function lostFeatures(layer: Layer, mask: LayerMaskData | undefined): string[] {
  const { effects = {}, blendingRanges: ranges, vectorMask } = layer;
  const blendIf = ranges && [
    ranges.compositeGrayBlendSource,
    ranges.compositeGraphBlendDestinationRange,
    ...ranges.ranges.flatMap((it) => [it.sourceRange, it.destRange]),
  ];
  const shown = effects.disabled
    ? []
    : Object.entries(effects).filter(([, it]) => [it].flat().some((one) => one?.enabled));
  const features = {
    'a vector mask':
      vectorMask && !vectorMask.disable && !layer.vectorFill && !mask?.fromVectorData,
    "a mask's feather": mask?.userMaskFeather || layer.mask?.vectorMaskFeather,
    "a mask's density": (mask?.userMaskDensity ?? 1) < 1,
    'Blend If': blendIf?.some((it) => it.length > 0 && it.join() !== FULL_RANGE),
    'a knockout': layer.knockout,
    'channels that are turned off': layer.channelBlendingRestrictions?.length,
    'an artboard': layer.artboard,
  };
  return [
    ...shown.map(([name]) => `the effect ${name.replace(/[A-Z]/, (it) => ` ${it.toLowerCase()}`)}`),
    ...Object.entries(features).flatMap(([name, has]) => (has ? name : [])),
  ];
}

class Reader {
  readonly #library: Library;
  readonly #psd: Psd;
  readonly #job: Job;
  readonly #extras: Readonly<Record<number, Extras | undefined>>;

  constructor(library: Library, psd: Psd, job: Job) {
    this.#library = library;
    this.#psd = psd;
    this.#job = job;
    this.#extras = extrasIn(psd.imageResources?.xmpMetadata);
  }

  get float(): boolean {
    return (this.#psd.bitsPerChannel ?? 8) > 8;
  }

  picture(rect: Rect, decode: () => PixelData | undefined, asMask = false): Picture | undefined {
    if (isEmpty(rect)) return undefined;
    return decodedPicture(rect, () => {
      const pixels = reading(decode);
      if (!pixels) throw damaged(KIND, 'a layer or a mask has no texels');
      return asMask ? maskOf(texelsOf(pixels), 0) : texelsOf(pixels);
    });
  }

  layers(layers: readonly Layer[], depth: number): FileLayer[] {
    checkNesting(KIND, depth);
    return layers.map((layer) => this.#layer(layer, depth));
  }

  #layer(layer: Layer, depth: number): FileLayer {
    const {
      name = 'Layer',
      children,
      adjustment,
      vectorFill,
      blendMode = 'normal',
      opacity = 1,
    } = layer;
    // A shape's texels have its outline already.
    const mask =
      layer.realMask ?? (layer.mask?.fromVectorData && vectorFill ? undefined : layer.mask);
    const picture = children
      ? undefined
      : this.picture(rectOf(layer), () => this.#library.getLayerImageData(layer));
    const color = !picture && !layer.vectorMask ? this.#colourOf(layer) : undefined;
    const lost = lostFeatures(layer, mask);
    if (adjustment) lost.unshift(`the adjustment ${adjustment.type}`);
    if (vectorFill && !picture && !color) lost.unshift('a fill with no texels');
    const passThrough = blendMode === 'pass through';
    if (!passThrough && !BLEND_OF.has(blendMode)) lost.unshift(`the blend ${blendMode}`);
    for (const feature of lost)
      this.#job.warn(`The layer "${name}" has ${feature}, which is not kept.`);

    // Another program may have changed the layer since, and kept the extras.
    const { blend: own, opacity: exact } = this.#extras[layer.id ?? -1] ?? {};
    const isOwn = blendMode === 'normal' && Object.hasOwn(BLENDS, String(own));
    const isExact =
      typeof exact === 'number' && exact >= 0 && exact <= 1 && Math.abs(exact - opacity) < 1 / 255;
    return {
      name,
      visible: !layer.hidden,
      opacity: (isExact ? exact : opacity) * (layer.fillOpacity ?? 1),
      blend: isOwn ? (String(own) as Blend) : (BLEND_OF.get(blendMode) ?? 'over'),
      clipped: Boolean(layer.clipping),
      alphaLocked: Boolean(layer.transparencyProtected),
      passThrough,
      mask: mask && this.#mask(layer, mask),
      picture,
      color,
      layers: children && this.layers(children, depth + 1),
    };
  }

  #mask(layer: Layer, mask: LayerMaskData): FileMask {
    const { getLayerMaskImageData, getLayerRealMaskImageData } = this.#library;
    const decode = mask === layer.realMask ? getLayerRealMaskImageData : getLayerMaskImageData;
    const picture = this.picture(rectOf(mask), () => decode(layer), true);
    return { value: mask.defaultColor ?? 0, enabled: !mask.disabled, picture };
  }

  #colourOf({ vectorFill }: Layer): number[] | undefined {
    const colour = vectorFill?.type === 'color' ? vectorFill.color : undefined;
    if (!colour || !('r' in colour)) return undefined;
    return [colour.r, colour.g, colour.b, 255].map((it) =>
      this.float ? it / 255 : Math.round(it) & 255,
    );
  }
}

export async function readPsd(bytes: Bytes, job: Job): Promise<LayeredFile> {
  const colours = checkHeader(bytes);
  const library = await importPsd();
  // With raw data nothing is inflated yet.
  const options = {
    useRawData: true,
    useImageData: true,
    skipThumbnail: true,
    skipLinkedFilesData: true,
  };
  const psd = reading(() => library.readPsd(bytes, options));
  const { versionInfo, iccProfile } = psd.imageResources ?? {};
  if (colours === CMYK)
    job.warn('The file has CMYK colour, which is turned into RGB without its profile.');
  else if (iccProfile && !tagAt(iccProfile, 0, 4096).replaceAll('\0', '').includes('sRGB'))
    job.warn('The file has another colour profile than sRGB, which is not kept.');

  const reader = new Reader(library, psd, job);
  const picture = reader.picture(whole(psd), () => library.getCompositeImageData(psd)) as Picture;
  const flat = !psd.children?.length;
  const layers = flat
    ? [{ ...PLAIN_LAYER, name: 'Background', picture }]
    : reader.layers(psd.children ?? [], 0);
  const clear = Boolean(psd.rawCompositeDataInfo?.globalAlpha);
  const composite =
    flat || versionInfo?.hasRealMergedData === false ? undefined : { picture, clear };
  return { width: psd.width, height: psd.height, float: reader.float, layers, composite };
}
