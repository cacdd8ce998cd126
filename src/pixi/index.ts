// texpatch/pixi: makes the textures of a PixiJS scene patchable, under its WebGPU renderer.

import type { Container, PointData, Renderer, Texture, WebGPURenderer } from 'pixi.js';
import {
  type AdoptOptions,
  adoptUnder,
  patcherOn,
  type SceneOptions,
  sceneUnder,
} from '../adopt/adopt.ts';
import { Adoption } from '../adopt/adoption.ts';
import type { EngineScene } from '../adopt/engine.ts';
import type { TexelPosition, Uv } from '../adopt/texel.ts';
import type { Patcher, Surface } from '../api/patcher.ts';
import { noMoreOptions, refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { SceneNode } from '../scene/tree.ts';
import { PixiImage } from './image.ts';
import { sourceOf, textureIn } from './textures.ts';

export type { AdoptOptions, SceneOptions } from '../adopt/adopt.ts';
export { release } from '../adopt/adoption.ts';
export type { TexelPosition, Uv } from '../adopt/texel.ts';

/** A pointer event, or any object and a point of the screen. */
export interface Hit {
  readonly target: Container | null;
  readonly global: PointData;
}

function checkRenderer(renderer: Renderer): WebGPURenderer {
  if (renderer?.name === 'webgpu') return renderer as WebGPURenderer;
  const remedy = "Pass app.renderer, after await app.init({ preference: 'webgpu' }).";
  if (!renderer?.runners) refuse('renderer', renderer, 'a WebGPURenderer', remedy);
  throw new PatchError('wrong-state', `The renderer runs on ${renderer.name}. ${remedy}`);
}

function deviceOf(renderer: Renderer): GPUDevice {
  const device = checkRenderer(renderer).gpu?.device;
  if (device) return device;
  throw new PatchError('wrong-state', 'The renderer has no device. Await its init() first.');
}

function engineOf(
  renderer: Renderer,
  object: Container,
  slot: unknown,
): EngineScene<Container, Texture> {
  const webGpu = checkRenderer(renderer);
  if (!object?.toLocal) refuse('object', object, 'a Container', 'Pass a sprite, or app.stage.');
  const path = slot === undefined ? 'texture' : text('slot', slot);
  return {
    slots: [path],
    wanted: `a Texture in its ${path} property`,
    device: () => deviceOf(renderer),
    childrenOf: (item) => item.children,
    textureOf: (item) => textureIn(item, path),
    ready: sourceOf,
    imageOf: (texture) => new PixiImage(webGpu, texture),
  };
}

/** The one patcher on an initialised renderer's device. */
export function patcherFor(renderer: Renderer, ...surplus: []): Patcher {
  noMoreOptions('patcherFor', surplus);
  return patcherOn(deviceOf(renderer));
}

/** Finds the texture on or under an object, and gives the surface of its whole source. */
export function adopt(
  renderer: Renderer,
  object: Container,
  options?: AdoptOptions<Container>,
  ...surplus: []
): Promise<Surface> {
  return adoptUnder((slot) => engineOf(renderer, object, slot), object, options, surplus);
}

/** An object and all under it, as the target of an `ApplyTextureNode`. */
export function sceneOf(
  renderer: Renderer,
  object: Container,
  options?: SceneOptions,
  ...surplus: []
): SceneNode<Container> {
  return sceneUnder((slot) => engineOf(renderer, object, slot), object, options, surplus);
}

/** The texel under a pointer event or a UV. None for a miss, or where the surface does not show. */
export function texelAt(
  surface: Surface,
  hit: Hit | Uv | null | undefined,
  ...surplus: []
): TexelPosition | undefined {
  noMoreOptions('texelAt', surplus);
  return Adoption.of(surface).texelAt(hit);
}
