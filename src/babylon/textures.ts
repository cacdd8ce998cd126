// Where a Babylon.js scene keeps its textures, and which of them can be adopted.

import type {
  AbstractMesh,
  BaseTexture,
  InternalTexture,
  Material,
  MultiMaterial,
  Node,
} from '@babylonjs/core';
import { unsupported } from '../adopt/adopt.ts';
import { PatchError } from '../common/errors.ts';

const REMEDY = 'Adopt a 2D texture of a PNG, JPEG or WebP image, a canvas or raw data';
const POLL_MS = 16;

export const labelOf = ({ name, uniqueId }: BaseTexture): string =>
  name && !name.startsWith('data:') ? name : `Babylon.js ${uniqueId}`;

/** A mesh's material, or those of its `MultiMaterial`. */
export function materialsOf(node: Node): (Material | null)[] {
  const { material } = node as AbstractMesh;
  return (material as MultiMaterial | null)?.subMaterials ?? [material];
}

/** A slot may be a path, such as `clearCoat.texture`. */
function textureAt(material: Material | null, slot: string): BaseTexture | undefined {
  const value = slot
    .split('.')
    .reduce((owner: unknown, name) => (owner as Record<string, unknown>)?.[name], material);
  return (value as BaseTexture | undefined)?.getInternalTexture ? (value as BaseTexture) : undefined;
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
  if (fault) unsupported(label, `${fault}. ${REMEDY}`);
  // No one observable tells of loading, failing and disposal, in every kind of texture.
  while (!texture.isReady() && !texture.loadingError && isLoading(texture)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  // One that fails to load is ready too, with a checkerboard for its image.
  if (texture.loadingError) {
    const message = `The image of the texture "${label}" failed to load. Check its URL.`;
    throw new PatchError('load-failed', message, { cause: texture.errorObject?.exception });
  }
  const internal = texture.getInternalTexture();
  if (internal?.isReady) return internal;
  const message = `The texture "${label}" has no image: it is disposed, or was never updated. Give it one before adopting it.`;
  throw new PatchError('wrong-state', message);
}

const isLoading = (texture: BaseTexture): boolean => Boolean(texture.getInternalTexture()?.url);
