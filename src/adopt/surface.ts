// Makes the surface that stands for an engine's image.

import type { SourceImage } from '../api/options.ts';
import { type Patcher, runtimeOf, Surface } from '../api/patcher.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { allows, TextureUsage } from '../gpu/usage.ts';
import { textureHandle } from '../memory/handles.ts';
import { levelCount } from '../plan/mips.ts';
import { surfaceOn } from '../runtime/surfaces.ts';
import { isLinearImg } from '../runtime/upload.ts';
import type { EngineImage, EngineTexture } from './engine.ts';
import { unsupported } from './refusals.ts';
import { canvasOf } from './straight.ts';

/** How the caller says that an image is to be read. What was left out is undefined. */
export interface Reading {
  readonly components: number | undefined;
  readonly upsideDown: boolean | undefined;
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
  theirs: EngineTexture,
  decoded: SourceImage | undefined,
): [SourceImage, flipped: boolean] {
  const { texture, flipped, premultiplied } = theirs;
  const { channels, float } = FORMATS[texture.format as Format];
  if (!premultiplied || channels < 4) return [texture, flipped];
  // Premultiplying has cost the engine's texture the colour under low alpha.
  if (decoded && !isLinearImg(decoded)) return [decoded, false];
  return [float ? texture : canvasOf(device, texture), flipped];
}

/** `outdated` says that the engine's image lacks edits which its textures have. */
export function surfaceFor(
  patcher: Patcher,
  image: EngineImage,
  reading: Reading,
  outdated: boolean,
): Surface {
  const runtime = runtimeOf(patcher);
  const { label } = image;
  const theirs = image.upload();
  const format = formatFor(theirs.texture, label);
  const [origin, flipped] = originOf(patcher, theirs, outdated ? undefined : image.decoded);
  const source = patcher.createSource(origin);
  try {
    const levels = image.mips ? levelCount(source) : 1;
    const handle = textureHandle(label, format.name, source, levels);
    const state = surfaceOn(runtime, handle, format, label);
    const texture = runtime.allocations.get(handle);
    const surface = new Surface(patcher, state, reading.components ?? format.channels, texture);
    const { upsideDown = false } = reading;
    surface.apply(source, { scale: [1, flipped === upsideDown ? 1 : -1] });
    return surface;
  } finally {
    source.destroy();
  }
}
