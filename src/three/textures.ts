// Where a three.js scene keeps its textures, and which of them can be adopted.

import type { Material, Mesh, Node, Object3D, Scene, Texture, TextureNode } from 'three/webgpu';
import { failedToLoad, lacksImage, unsupported } from '../adopt/refusals.ts';
import { valueAt } from '../adopt/slot.ts';
import { kindOf } from '../check/values.ts';

/** By the flag that three.js marks each kind with. */
const UNSUPPORTED: Readonly<Record<string, string>> = {
  isCompressedTexture: 'is compressed',
  isVideoTexture: 'is a video',
  isHTMLTexture: 'shows an HTML element',
  isCubeTexture: 'is a cube map',
  isRenderTargetTexture: 'is a render target',
  isFramebufferTexture: 'is a copy of the framebuffer',
  isDepthTexture: 'is a depth texture',
  isStorageTexture: 'is a storage texture',
  isExternalTexture: 'is an ExternalTexture, whose GPUTexture patcher.wrap() takes',
  isData3DTexture: 'is a 3D texture',
  isDataArrayTexture: 'is an array texture',
  isArrayTexture: 'is an array texture',
};

export const isTexture = (value: unknown): value is Texture =>
  (value as Texture)?.isTexture === true;

export const labelOf = (texture: Texture): string => texture.name || `three.js ${texture.id}`;

export const materialsOf = (object: Object3D): Material[] =>
  [(object as Mesh).material ?? []].flat().filter(Boolean);

/** The textures that a material's property holds: itself, or those in a TSL node. */
export function texturesIn(value: unknown): Texture[] {
  if (isTexture(value)) return [value];
  const found: Texture[] = [];
  const nodes = new Set((value as Node)?.isNode ? [value as Node] : []);
  // A set visits what is added on the way, and a shared node once.
  for (const node of nodes) {
    if ((node as TextureNode).isTextureNode) found.push((node as TextureNode).value);
    for (const child of node.getChildren()) nodes.add(child);
  }
  return found.filter(isTexture);
}

export const texturesOf = (material: Material): Texture[] =>
  Object.values(material).flatMap(texturesIn);

/** Of several materials, the last that has one. */
export function textureIn(object: Object3D, slots: readonly string[]): Texture | undefined {
  return materialsOf(object)
    .map((material) => slots.flatMap((slot) => texturesIn(valueAt(material, slot)))[0])
    .findLast(Boolean);
}

/** Every texture of the scene that an object is in. A bare texture knows of no others. */
export function texturesAround(object: Object3D | Texture): Texture[] {
  if (isTexture(object)) return [object];
  let root = object;
  while (root.parent) root = root.parent;
  const materials = new Set<Material>();
  root.traverse((item) => {
    for (const material of materialsOf(item)) materials.add(material);
  });
  return [...[...materials].flatMap(texturesOf), ...texturesIn((root as Scene).background)];
}

export function checkKind(texture: Texture): Texture {
  const flag = Object.keys(UNSUPPORTED).find((name) => valueAt(texture, name));
  if (flag) unsupported(labelOf(texture), UNSUPPORTED[flag]);
  if (kindOf(texture.image) === 'HTMLVideoElement') unsupported(labelOf(texture), 'is a video');
  return texture;
}

/** Once `uploaded`, a texture needs its image no more: apps close bitmaps to save memory. */
export async function loaded(texture: Texture, uploaded: boolean): Promise<Texture['source']> {
  const label = labelOf(checkKind(texture));
  if (uploaded) return texture.source;
  const image = texture.image as HTMLImageElement | null;
  if (kindOf(image) === 'HTMLImageElement' && !image?.naturalWidth) {
    await image?.decode().catch((cause) => failedToLoad(label, cause));
  }
  // A loader tells only its own caller when it is done or has failed, so there is nothing to wait on.
  if (!image?.width || texture.version === 0 || !texture.source.dataReady) {
    lacksImage(label, "Await the loader's loadAsync(), or set the image and needsUpdate, first");
  }
  return texture.source;
}
