// The arguments of `createSurface` and of `new PagedSurface`.

import { FORMATS, type FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { levelCount, MIP_FILTERS } from '../plan/mips.ts';
import {
  checkData,
  checkNaming,
  checkSize,
  externalSize,
  hasData,
  NAMING_KEYS,
  type Naming,
} from './images.ts';
import { checkPairing } from './mixing.ts';
import { type Fields, fields, integer, keys, oneOf, refuse } from './values.ts';
import { checkCreatable, checkReadable, isTexture } from './webgpu.ts';

export const SURFACE_KEYS = keys('format', 'mips', 'alpha', ...NAMING_KEYS);
const MIP_KEYS = keys('levels', 'filter');

/** A new surface, with its texels in at most one of three forms. */
export interface CheckedSurface extends Size, Naming {
  readonly format: FormatInfo;
  readonly levels: number;
  readonly mipFilter: number;
  readonly data: TexelData | undefined;
  readonly external: GPUCopyExternalImageSource | undefined;
  readonly texture: GPUTexture | undefined;
  /** The options of both arguments, for those that only the caller knows. */
  readonly given: Fields<string>;
}

/** The format as a surface with this `alpha` option sees it. */
export function checkAlpha(value: unknown = 'straight', format: FormatInfo): FormatInfo {
  return oneOf('alpha', value, { straight: format, data: { ...format, hasAlpha: false } });
}

function checkMips(
  value: unknown,
  size: Size,
  { channels, hasAlpha }: FormatInfo,
): { levels: number; mipFilter: number } {
  const most = levelCount(size);
  if (value === undefined || typeof value === 'boolean')
    return { levels: value ? most : 1, mipFilter: 0 };
  const { levels = most, filter = 'box' } = fields('mips', value, MIP_KEYS);
  const mipFilter = oneOf('mips.filter', filter, MIP_FILTERS);
  if (filter === 'normal' && channels < 4)
    refuse('mips.filter', filter, "'box', unless the format has four channels");
  // Without alpha every texel is opaque, and 'alpha' is the box.
  return {
    levels: integer('mips.levels', levels, 1, most),
    mipFilter: hasAlpha || filter === 'normal' ? mipFilter : 0,
  };
}

/** `known` are the options, which a first argument that is no bitmap or texture may hold too. */
export function checkSurface(
  device: GPUDevice,
  image: unknown,
  options: unknown,
  { known, maxSide, label }: { known: ReadonlySet<string>; maxSide: number; label: string },
): CheckedSurface {
  const texture = isTexture(image) ? image : undefined;
  const textureFormat = texture && checkReadable(device, texture, maxSide);
  const external = externalSize(image);
  const sized = texture ?? external;
  const first: Fields<string> = sized
    ? { width: sized.width, height: sized.height, format: textureFormat?.name }
    : hasData(image)
      ? image
      : fields('The image', image ?? null, keys('width', 'height', 'data', ...known));
  const second = fields('options', options, known);
  const given = Object.fromEntries(
    [...known].map((key) => [key, (second[key] === undefined ? first : second)[key]]),
  );

  const size = checkSize(first, maxSide);
  const { format: name = 'rgba8unorm' } = given;
  // Decoders such as pngjs give their images a flag named `alpha`.
  const { alpha } = hasData(image) && typeof first.alpha === 'boolean' ? second : given;
  const format = checkAlpha(alpha, oneOf('format', name, FORMATS));
  checkCreatable(device, format);
  const from = textureFormat ?? FORMATS.rgba8unorm;
  // Channels past the surface's own are left out.
  if (sized) checkPairing({ ...from, channels: Math.min(from.channels, format.channels) }, format);
  return {
    ...size,
    ...checkNaming(given, format.channels, label),
    format,
    ...checkMips(given.mips, size, format),
    data: hasData(first) ? checkData('data', first.data, size, format) : undefined,
    external: external && (image as GPUCopyExternalImageSource),
    texture,
    given,
  };
}
