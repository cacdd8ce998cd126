// Makes the surface that stands for an engine's image.

import { INNER } from '../api/inner.ts';
import type { SourceImage } from '../api/options.ts';
import type { Patcher } from '../api/patcher.ts';
import { Surface } from '../api/surface.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { allows, TextureUsage } from '../gpu/usage.ts';
import { levelCount } from '../plan/mips.ts';
import { sheetOn } from '../record/sheets.ts';
import type { Host, Outlet } from './host.ts';
import { unsupported } from './refusals.ts';
import { canvasOf } from './straight.ts';

export interface Reading {
  readonly components: number | undefined;
  readonly upsideDown: boolean;
}

function formatFor(texture: GPUTexture, label: string): FormatInfo {
  const theirs: FormatInfo | undefined = FORMATS[texture.format as Format];
  if (!theirs) {
    const fault = /^(bc|etc|eac|astc)/.test(texture.format) ? 'is compressed, as' : 'has format';
    unsupported(label, `${fault} ${texture.format}`);
  }
  if (!allows(texture, TextureUsage.COPY_SRC | TextureUsage.COPY_DST)) {
    unsupported(label, 'lacks the usage COPY_SRC or COPY_DST');
  }
  // The engine has the sRGB or BGRA texture. The surface needs only its mips in linear light.
  return theirs.channels === 4 ? { ...FORMATS[theirs.storage], srgb: theirs.srgb } : theirs;
}

/** Where the texels come from with straight alpha, and whether their last row is first there. */
function originOf(
  { device }: Patcher,
  outlet: Outlet,
  image: SourceImage | undefined,
): [SourceImage, flipped: boolean] {
  const { texture, flipped, premultiplied } = outlet;
  const { channels, float } = FORMATS[texture.format as Format];
  if (!premultiplied || channels < 4) return [texture, flipped];
  // Premultiplying has cost the engine's texture the colour under low alpha.
  if (image) return [image, false];
  return [float ? texture : canvasOf(device, texture), flipped];
}

/** `outdated` says that the host's image lacks edits which its textures have. */
export function surfaceFor(
  patcher: Patcher,
  host: Host,
  reading: Reading,
  outdated: boolean,
): Surface {
  const engine = patcher[INNER];
  const { label } = host;
  const outlet = host.upload();
  const format = formatFor(outlet.texture, label);
  const [origin, flipped] = originOf(patcher, outlet, outdated ? undefined : host.image);
  const source = patcher.createSource(origin);
  try {
    const levels = host.mips ? levelCount(source) : 1;
    const texture = engine.resources.createTexture(label, format.name, source, levels);
    const sheet = sheetOn(engine, texture, format, label);
    const surface = new Surface(patcher, sheet, reading.components ?? format.channels, texture);
    surface.apply(source, { scale: [1, flipped === reading.upsideDown ? 1 : -1] });
    return surface;
  } finally {
    source.destroy();
  }
}
