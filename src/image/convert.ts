// Between linear light, which HDR and EXR files usually hold, and sRGB, which the other types do.

import { oneOf } from '../check/values.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import type { Texels } from '../common/texels.ts';
import type { Pause } from './pace.ts';

export type Conversion = 'linear-to-srgb' | 'srgb-to-linear';

const CURVES: Readonly<Record<Conversion, (value: number) => number>> = {
  'linear-to-srgb': (value) =>
    value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055,
  'srgb-to-linear': (value) =>
    value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4,
};

const VALUES_BETWEEN_PAUSES = 2 ** 16;

/** Gives floats in which a full channel is 1. Alpha is only scaled. */
type Convert = (texels: Texels, pause: Pause) => Promise<Texels>;

export function checkConversion(name: unknown, format: FormatInfo): Convert | undefined {
  if (name === undefined) return undefined;
  const curve = oneOf('convert', name, CURVES);
  const { channels } = format;
  const full = fullValue(format);
  const alphaAt = channels > 1 ? channels - 1 : -1;
  return async (texels, pause) => {
    const converted = new Float32Array(texels.length);
    for (let i = 0; i < texels.length; i++) {
      const value = texels[i] / full;
      converted[i] = i % channels === alphaAt ? value : curve(value);
      if (i % VALUES_BETWEEN_PAUSES === 0) await pause();
    }
    return converted;
  };
}
