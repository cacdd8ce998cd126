// The arguments of `createSurface` and of `new PagedSurface`.

import type { FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { levelCount, MIP_FILTERS } from '../plan/mips.ts';
import { type CheckedImage, checkImage, checkNaming, NAMING_KEYS, type Naming } from './images.ts';
import { type Fields, fields, integer, keys, oneOf, refuse } from './values.ts';
import { checkCreatable } from './webgpu.ts';

export const SURFACE_KEYS = keys('format', 'mips', 'alpha', ...NAMING_KEYS);
const MIP_KEYS = keys('levels', 'filter');

export interface CheckedSurface extends CheckedImage, Naming {
  readonly levels: number;
  readonly mipFilter: number;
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
  const given = typeof value === 'boolean' ? {} : fields('mips', value, MIP_KEYS);
  const { levels = value ? most : 1, filter = 'box' } = given;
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
  const second = fields('options', options, known);
  const checked = checkImage(device, image, {
    maxSide,
    minSide: 1,
    format: second.format,
    blank: () => fields('The image', image ?? null, keys('width', 'height', 'data', ...known)),
  });
  const given = Object.fromEntries(
    [...known].map((key) => [key, (second[key] === undefined ? checked.plain : second)[key]]),
  );
  // Decoders such as pngjs give their images a flag named `alpha`.
  const { alpha } = checked.data && typeof checked.plain.alpha === 'boolean' ? second : given;
  const format = checkAlpha(alpha, checked.format);
  checkCreatable(device, format);
  return {
    ...checked,
    format,
    ...checkNaming(given, format.channels, label),
    ...checkMips(given.mips, checked, format),
    given,
  };
}
