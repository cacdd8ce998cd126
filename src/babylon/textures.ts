// Where a Babylon.js scene keeps its textures, and which of them can be adopted.

import type {
  AbstractMesh,
  BaseTexture,
  InternalTexture,
  Material,
  MultiMaterial,
  Node,
} from '@babylonjs/core';
import { failedToLoad, lacksImage, unsupported } from '../adopt/refusals.ts';
import { valueAt } from '../adopt/slot.ts';

const POLL_MS = 16;

/** Those of the PBR, standard, metallic-roughness and OpenPBR materials. */
export const COLOUR_SLOTS = ['albedoTexture', 'diffuseTexture', 'baseTexture', 'baseColorTexture'];

export const isTexture = (value: unknown): value is BaseTexture =>
  Boolean((value as BaseTexture | undefined)?.getInternalTexture);

export const labelOf = ({ name, uniqueId }: BaseTexture): string =>
  name && !name.startsWith('data:') ? name : `Babylon.js ${uniqueId}`;

/** A mesh's material, or those of its `MultiMaterial`. */
export function materialsOf(node: Node): (Material | null)[] {
  const { material } = node as AbstractMesh;
  return (material as MultiMaterial | null)?.subMaterials ?? [material];
}

export function textureAt(material: Material | null, slot: string): BaseTexture | undefined {
  const value = valueAt(material, slot);
  return isTexture(value) ? value : undefined;
}

/** Of several materials, the last that has one. */
export function textureIn(node: Node, slots: readonly string[]): BaseTexture | undefined {
  return materialsOf(node)
    .map((material) => slots.map((slot) => textureAt(material, slot)).find(Boolean))
    .findLast(Boolean);
}

function faultOf(texture: BaseTexture): string | undefined {
  if (texture.isCube) return 'is a cube map';
  if (texture.is3D) return 'is a 3D texture';
  if (texture.is2DArray) return 'is an array texture';
  if (texture.isRenderTarget) return 'is a render target';
  if ('video' in texture) return 'is a video';
  return undefined;
}

export async function loaded(texture: BaseTexture): Promise<InternalTexture> {
  const label = labelOf(texture);
  const fault = faultOf(texture);
  if (fault) unsupported(label, fault);
  // No one observable tells of loading, failing and disposal, in every kind of texture.
  while (!texture.isReady() && !texture.loadingError && isLoading(texture)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  // One that fails to load is ready too, with a checkerboard for its image.
  if (texture.loadingError) failedToLoad(label, texture.errorObject?.exception);
  const internal = texture.getInternalTexture();
  if (internal?.isReady) return internal;
  return lacksImage(label, 'Adopt one that is not disposed, after its first update()');
}

const isLoading = (texture: BaseTexture): boolean => Boolean(texture.getInternalTexture()?.url);

/** Babylon.js loads a URL again for another flip, colour space or sampling mode. */
export function copiesOf(internal: InternalTexture): InternalTexture[] {
  const { url } = internal;
  const cache = url ? internal.getEngine().getLoadedTexturesCache() : [];
  return [internal, ...cache.filter((it) => it.url === url && it !== internal)];
}

const images = new WeakMap<InternalTexture, object>();

/** One object for all the copies of an image, whichever of them are disposed later. */
export function imageOf(internal: InternalTexture): object {
  const copies = copiesOf(internal);
  const image = copies.map((copy) => images.get(copy)).find(Boolean) ?? {};
  for (const copy of copies) images.set(copy, image);
  return image;
}
