// How a source's texels meet a surface's: their formats, the blend, and the channels to write.

import { BLENDS, type BlendMode, type BlendTable } from '../common/blends.ts';
import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import {
  AS_COVERAGE,
  AS_GRAY,
  ATOP,
  CLAMPED,
  COVERS,
  DATA,
  HUE,
  LINEAR_LIGHT,
  MASKED,
  NO_ALPHA,
  NORMAL_MAP,
} from '../common/wgsl.generated.ts';
import { type Fields, oneOf, refuse } from './values.ts';

export interface Target {
  readonly format: FormatInfo;
  readonly blends: BlendTable;
}

/** Whether a source's texels can go on a surface as they are. */
export const isAlike = (source: FormatInfo, surface: FormatInfo): boolean =>
  source.channels === surface.channels && (surface.float || !source.float);

/** For work that converts no texels. */
export function checkPairing(source: FormatInfo, surface: FormatInfo, remedy = ''): void {
  if (isAlike(source, surface)) return;
  throw new PatchError(
    'format-mismatch',
    `The source is ${source.name} and the surface is ${surface.name}. Create the source as ${surface.name}${remedy}.`,
  );
}

/** Gives a bit for each channel that is locked, red first. */
export function checkChannels(value: unknown, format: FormatInfo): number {
  if (value === undefined) return 0;
  const letters = 'rgba'.slice(0, format.channels);
  const places = typeof value === 'string' ? [...value].map((it) => letters.indexOf(it)) : [];
  if (places.length === 0 || places.includes(-1) || new Set(places).size < places.length) {
    refuse('channels', value, `one or more of the letters '${letters}', each once`);
  }
  return places.length === format.channels ? 0 : places.reduce((sum, it) => sum ^ (1 << it), 15);
}

/** The blend, and the flags of styles.wgsl that follow from the options and the formats. */
export function checkMixing(
  options: Fields<'blend' | 'as' | 'channels' | 'space' | 'mask'>,
  source: FormatInfo,
  { format, blends }: Target,
): [blend: BlendMode, flags: number] {
  const { blend: name, as, space = 'stored' } = options;
  const { channels, hasAlpha } = format;
  const blend = name === undefined ? BLENDS.replace : oneOf('blend', name, blends);
  const meaning = as === undefined ? 0 : oneOf('as', as, { gray: AS_GRAY, coverage: AS_COVERAGE });
  if (meaning && source.channels > 1)
    refuse('as', as, `none for a source of format ${source.name}`);
  if (!meaning && source.channels < channels)
    checkPairing(source, format, source.channels > 1 ? '' : ", or pass as: 'gray' or 'coverage'");
  // The blends from `hue` up to `atop` mix red, green and blue with each other.
  const mixesColours = blend.id >= HUE && blend.id < ATOP;
  if (mixesColours ? channels < 4 : blend === BLENDS.erase && !hasAlpha)
    refuse(
      'blend',
      name,
      `another blend, since this ${format.name} has no ${mixesColours ? 'blue' : 'alpha to erase'}`,
    );

  const flags =
    meaning |
    checkChannels(options.channels, format) |
    oneOf('space', space, { stored: 0, linear: LINEAR_LIGHT }) |
    (source.float && !format.float ? CLAMPED : 0) |
    (options.mask === undefined ? 0 : MASKED);
  if (hasAlpha) return [blend, flags];

  // The surface counts as opaque. So does the source, unless its alpha can only mean coverage.
  // A fourth channel of data is no part of a normal, so `normal-map` locks it.
  const opaque = flags | NO_ALPHA | (channels === 4 ? DATA : 0) | (blend.id === NORMAL_MAP ? 8 : 0);
  const replaces = blend === BLENDS.replace;
  if (meaning === AS_COVERAGE || (source.channels === 4 && channels < 4 && !replaces))
    return [replaces ? BLENDS.over : blend, opaque | COVERS];
  return [blend.exact ? BLENDS.replace : blend, opaque];
}
