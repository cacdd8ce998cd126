// texpatch/three: makes the textures of a three.js scene patchable, under WebGPURenderer.

import type { Intersection, Object3D, Texture, WebGPURenderer } from 'three/webgpu';
import {
  type AdoptOptions,
  adoptUnder,
  patcherOn,
  type SceneOptions,
  sceneUnder,
} from '../adopt/adopt.ts';
import type { Stage } from '../adopt/host.ts';
import { type TexelPosition, texelUnder, type Uv } from '../adopt/texel.ts';
import type { Patcher } from '../api/patcher.ts';
import type { Surface } from '../api/surface.ts';
import { refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { SceneNode } from '../scene/tree.ts';
import { backendOf, ThreeHost } from './host.ts';
import { checkTexture, textureIn } from './textures.ts';

export type { AdoptOptions, SceneOptions } from '../adopt/adopt.ts';
export { release } from '../adopt/adoption.ts';
export type { TexelPosition, Uv } from '../adopt/texel.ts';

/** A `colorNode` overrides a `map`. */
const COLOUR_SLOTS = ['colorNode', 'map'];

function checkRenderer(renderer: WebGPURenderer): void {
  if (!renderer?.isRenderer) refuse('renderer', renderer, "a WebGPURenderer from 'three/webgpu'");
}

function deviceOf(renderer: WebGPURenderer): GPUDevice {
  checkRenderer(renderer);
  const { device } = backendOf(renderer);
  if (device) return device;
  const message = renderer.initialized
    ? 'The renderer runs on WebGL. Use a browser with WebGPU, and leave forceWebGL off.'
    : 'The renderer has no device yet. Await renderer.init() first.';
  throw new PatchError('wrong-state', message);
}

function stageOf(
  renderer: WebGPURenderer,
  object: Object3D,
  slot: unknown,
): Stage<Object3D, Texture> {
  checkRenderer(renderer);
  if (!object?.isObject3D) refuse('object', object, 'an Object3D', 'Of a glTF, pass its scene.');
  const slots = slot === undefined ? COLOUR_SLOTS : [text('slot', slot)];
  return {
    wanted: `a texture in its material's ${slots.join(' or ')}`,
    device: async () => deviceOf(await renderer.init()),
    childrenOf: (item) => item.children,
    textureOf: (item) => textureIn(item, slots),
    ready: (texture) => checkTexture(texture).then(() => texture.source),
    hostOf: (texture, item, known = new ThreeHost(renderer, texture)) =>
      (known as ThreeHost).join(item),
  };
}

/** The one patcher on an initialised renderer's device. */
export function patcherFor(renderer: WebGPURenderer): Patcher {
  return patcherOn(deviceOf(renderer));
}

/** Finds the texture on or under an object, and gives its surface: the same one each time. */
export function adopt(
  renderer: WebGPURenderer,
  object: Object3D,
  options?: AdoptOptions<Object3D>,
): Promise<Surface> {
  return adoptUnder((slot) => stageOf(renderer, object, slot), object, options);
}

/** An object and all under it, as the target of an `ApplyTextureNode`. */
export function sceneOf(
  renderer: WebGPURenderer,
  object: Object3D,
  options?: SceneOptions,
): SceneNode<Object3D> {
  return sceneUnder((slot) => stageOf(renderer, object, slot), object, options);
}

/** The texel under a raycast hit or a UV. None for a miss, or where the surface does not show. */
export function texelAt(
  surface: Surface,
  hit: Intersection | Uv | null | undefined,
): TexelPosition | undefined {
  return texelUnder(surface, hit);
}
