// texpatch/three: makes the textures of a three.js scene patchable, under WebGPURenderer.

import type { Intersection, Object3D, Texture, WebGPURenderer } from 'three/webgpu';
import {
  type AdoptOptions,
  adoptUnder,
  chooseUnder,
  patcherOn,
  type SceneOptions,
  sceneUnder,
} from '../adopt/adopt.ts';
import { Adoption } from '../adopt/adoption.ts';
import type { EngineScene } from '../adopt/engine.ts';
import { adoptModelOf } from '../adopt/model.ts';
import type { AdoptedModel, ModelOptions } from '../adopt/model-options.ts';
import { checkSlot, type TexelOptions, type TexelPosition, type Uv } from '../adopt/texel.ts';
import { stateOf } from '../api/editable.ts';
import type { Optional } from '../api/options.ts';
import type { Patcher, Surface } from '../api/patcher.ts';
import { type Editable, runtimeOf } from '../api/patcher.ts';
import { fields, flag, integer, keys, noMoreOptions, refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { SceneNode } from '../scene/tree.ts';
import { type Display, display, isShowing } from './display.ts';
import { backendOf, isUploaded, ThreeImage } from './image.ts';
import { modelOf } from './model.ts';
import { checkKind, isTexture, labelOf, loaded, textureIn } from './textures.ts';

export type { AdoptOptions, SceneOptions } from '../adopt/adopt.ts';
export { release } from '../adopt/adoption.ts';
export type {
  AdoptedModel,
  Decals,
  HitBox,
  MapDecal,
  MapName,
  ModelOptions,
} from '../adopt/model-options.ts';
export type { TexelOptions, TexelPosition, Uv } from '../adopt/texel.ts';

export type { Display } from './display.ts';

export type ShowOptions = Pick<AdoptOptions<Object3D>, 'slot' | 'select' | 'upsideDown'> &
  Optional<{
    /** The first mip level with no longer side is shown. By default, the device's limit. */
    maxSize: number;
  }>;

const SHOW_KEYS = keys('slot', 'select', 'upsideDown', 'maxSize');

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

function checkNotShowing(texture: Texture): Texture {
  if (!isShowing(texture)) return texture;
  const message = `The texture "${labelOf(texture)}" shows a surface. Edit that one, or destroy its display first.`;
  throw new PatchError('wrong-state', message);
}

function engineOf(
  renderer: WebGPURenderer,
  object: Object3D | Texture,
  slot: unknown,
  takesTexture = false,
): EngineScene<Object3D | Texture, Texture> {
  checkRenderer(renderer);
  if (!(object as Object3D)?.isObject3D && !(takesTexture && isTexture(object)))
    refuse('object', object, 'an Object3D', 'Of a glTF, pass its scene.');
  const slots = slot === undefined ? COLOUR_SLOTS : [text('slot', slot)];
  return {
    slots,
    wanted: `a texture in its material's ${slots.join(' or ')}`,
    device: async () => deviceOf(await renderer.init()),
    childrenOf: (item) => (isTexture(item) ? [] : item.children),
    textureOf: (item) => (isTexture(item) ? item : textureIn(item, slots)),
    ready: (texture) => loaded(checkNotShowing(texture), isUploaded(renderer, texture)),
    imageOf: (texture, item) => new ThreeImage(renderer, texture, item, slots),
  };
}

/** The one patcher on an initialised renderer's device. */
export function patcherFor(renderer: WebGPURenderer, ...surplus: []): Patcher {
  noMoreOptions('patcherFor', surplus);
  return patcherOn(deviceOf(renderer));
}

/** Gives the surface of a texture, or of the one on or under an object: the same one each time. */
export function adopt(
  renderer: WebGPURenderer,
  object: Object3D | Texture,
  options?: AdoptOptions<Object3D>,
  ...surplus: []
): Promise<Surface> {
  const given = options as AdoptOptions<Object3D | Texture> | undefined;
  return adoptUnder((slot) => engineOf(renderer, object, slot, true), object, given, surplus);
}

/** Adopts the maps of all the meshes on or under an object, so that one call puts a decal at a hit. */
export function adoptModel(
  renderer: WebGPURenderer,
  object: Object3D,
  options?: ModelOptions,
  ...surplus: []
): Promise<AdoptedModel<Intersection>> {
  return adoptModelOf(
    () => modelOf(engineOf(renderer, object, undefined), object),
    options,
    surplus,
  );
}

/** An object and all under it, as the target of an `ApplyTextureNode`. */
export function sceneOf(
  renderer: WebGPURenderer,
  object: Object3D,
  options?: SceneOptions,
  ...surplus: []
): SceneNode<Object3D> {
  return sceneUnder(
    (slot) => engineOf(renderer, object, slot),
    object,
    options,
    surplus,
  ) as SceneNode<Object3D>;
}

/** The texel under a raycast hit or a UV. None for a miss, or where the surface does not show. */
export function texelAt(
  surface: Surface,
  hit: Intersection | Uv | null | undefined,
  options?: TexelOptions,
  ...surplus: []
): TexelPosition | undefined {
  return Adoption.of(surface).texelAt(hit, checkSlot(options, surplus));
}

/** Shows any surface in place of the image that `adopt` would find, from the next submit on. */
export function show(
  renderer: WebGPURenderer,
  object: Object3D,
  surface: Editable,
  options?: ShowOptions,
  ...surplus: []
): Display {
  noMoreOptions('show', surplus);
  const given = fields('options', options, SHOW_KEYS);
  const engine = engineOf(renderer, object, given.slot);
  const state = stateOf(surface);
  const runtime = runtimeOf(surface.patcher);
  const { device, maxSide } = runtime;
  if (deviceOf(renderer) !== device) {
    const message = `The surface "${state.label}" is on another GPUDevice than the renderer. Create it with patcherFor(renderer), or the renderer with { device }.`;
    throw new PatchError('wrong-owner', message);
  }
  const { maxSize = maxSide } = given;
  const showing = {
    runtime,
    state,
    slots: engine.slots,
    maxSize: Math.min(integer('maxSize', maxSize, 1), maxSide),
    upsideDown: flag('upsideDown', given.upsideDown),
  };
  const item = chooseUnder(engine, object, given.select) as Object3D;
  return display(renderer, item, checkKind(engine.textureOf(item) as Texture), showing);
}
