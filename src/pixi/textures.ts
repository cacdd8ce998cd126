// Where a PixiJS scene keeps its textures, and which of them can be adopted.

import { type Container, RenderTexture, Texture, type TextureSource } from 'pixi.js';
import { lacksImage, unsupported } from '../adopt/refusals.ts';
import { valueAt } from '../adopt/slot.ts';

/** By a source's `uploadMethodId`. */
const UNSUPPORTED: Readonly<Record<string, string>> = {
  compressed: 'is compressed',
  video: 'is a video',
  html: 'shows an HTML element',
  cube: 'is a cube map',
};

export const labelOf = ({ source, uid }: Texture): string =>
  source?.label && !source.label.startsWith('data:') ? source.label : `PixiJS ${uid}`;

/** The two stock textures stand for none, and every plain shape is drawn with the white one. */
export function textureIn(item: Container, slot: string): Texture | undefined {
  const texture = valueAt(item, slot) as Texture | undefined;
  const stock = texture === Texture.EMPTY || texture === Texture.WHITE;
  return texture?.isTexture && !stock ? texture : undefined;
}

function faultOf(texture: Texture): string | undefined {
  const { uploadMethodId, depthOrArrayLayers, resource } = texture.source;
  if (uploadMethodId in UNSUPPORTED) return UNSUPPORTED[uploadMethodId];
  if (depthOrArrayLayers > 1) return 'is a 3D or an array texture';
  if (texture instanceof RenderTexture || !resource) return 'is a render target';
  if ('createView' in resource)
    return 'is an ExternalSource, whose GPUTexture patcher.wrap() takes';
  return undefined;
}

export function sourceOf(texture: Texture): TextureSource {
  const { source } = texture;
  const label = labelOf(texture);
  if (!source || source.destroyed) lacksImage(label, 'It was destroyed: load it again');
  const fault = faultOf(texture);
  if (fault) unsupported(label, fault);
  if (source.uploadMethodId === 'image' && !source.resourceWidth) {
    lacksImage(label, 'Await Assets.load() first, and leave its bitmap open');
  }
  return source;
}
