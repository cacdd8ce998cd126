// texpatch/babylon: makes the textures of a Babylon.js scene patchable, under WebGPUEngine.

import type {
  AbstractEngine,
  BaseTexture,
  Node,
  PickingInfo,
  Scene,
  WebGPUEngine,
} from '@babylonjs/core';
import {
  type AdoptOptions,
  adoptUnder,
  patcherOn,
  type SceneOptions,
  sceneUnder,
} from '../adopt/adopt.ts';
import { Adoption } from '../adopt/adoption.ts';
import type { EngineScene } from '../adopt/engine.ts';
import { adoptModelOf } from '../adopt/model.ts';
import type { AdoptedModel, ModelOptions } from '../adopt/model-options.ts';
import { checkSlot, type TexelOptions, type TexelPosition, type Uv } from '../adopt/texel.ts';
import type { Patcher, Surface } from '../api/patcher.ts';
import { noMoreOptions, refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { SceneNode } from '../scene/tree.ts';
import { BabylonImage } from './image.ts';
import { modelOf } from './model.ts';
import { COLOUR_SLOTS, imageOf, isTexture, loaded, textureIn } from './textures.ts';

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

type Item = Node | Scene | BaseTexture;

function checkEngine(engine: AbstractEngine): WebGPUEngine {
  return engine?.isWebGPU ? (engine as WebGPUEngine) : refuse('engine', engine, 'a WebGPUEngine');
}

function deviceOf(engine: AbstractEngine): GPUDevice {
  const device = checkEngine(engine)._device;
  if (device) return device;
  throw new PatchError('wrong-state', 'The engine has no device yet. Await engine.initAsync().');
}

function engineOf(
  engine: AbstractEngine,
  object: Item,
  slot: unknown,
  takesTexture = false,
): EngineScene<Item, BaseTexture> {
  const webGpu = checkEngine(engine);
  if (isTexture(object) ? !takesTexture : !object?.getEngine) {
    refuse('object', object, 'a mesh, a node or a scene', 'Of an import, pass meshes[0].');
  }
  // A texture has no engine while it has no image, and is then refused for that.
  const owner = isTexture(object) ? object.getInternalTexture()?.getEngine() : object.getEngine();
  if (owner && owner !== engine) {
    const message = 'The object belongs to another engine. Pass object.getEngine().';
    throw new PatchError('wrong-owner', message);
  }
  const slots = slot === undefined ? COLOUR_SLOTS : [text('slot', slot)];
  return {
    slots,
    wanted: `a texture in its material's ${slots.join(' or ')}`,
    device: () => deviceOf(engine),
    childrenOf: (item) => {
      if (isTexture(item)) return [];
      return 'rootNodes' in item ? item.rootNodes : item.getChildren();
    },
    textureOf: (item) => (isTexture(item) ? item : textureIn(item as Node, slots)),
    ready: async (texture) => imageOf(await loaded(texture)),
    imageOf: (texture) => new BabylonImage(webGpu, texture, slots),
  };
}

/** The one patcher on an initialised engine's device. */
export function patcherFor(engine: AbstractEngine, ...surplus: []): Patcher {
  noMoreOptions('patcherFor', surplus);
  return patcherOn(deviceOf(engine));
}

/** Gives the surface of a texture, or of the one on or under an object: the same one each time. */
export function adopt(
  engine: AbstractEngine,
  object: Node | Scene | BaseTexture,
  options?: AdoptOptions<Node>,
  ...surplus: []
): Promise<Surface> {
  // A scene has no material, so `select` sees only nodes.
  const given = options as AdoptOptions<Item> | undefined;
  return adoptUnder((slot) => engineOf(engine, object, slot, true), object, given, surplus);
}

/** Adopts the maps of all the meshes on or under an object, so that one call puts a decal at a hit. */
export function adoptModel(
  engine: AbstractEngine,
  object: Node | Scene,
  options?: ModelOptions,
  ...surplus: []
): Promise<AdoptedModel<PickingInfo>> {
  return adoptModelOf(() => modelOf(engineOf(engine, object, undefined), object), options, surplus);
}

/** An object and all under it, as the target of an `ApplyTextureNode`. */
export function sceneOf(
  engine: AbstractEngine,
  object: Node | Scene,
  options?: SceneOptions,
  ...surplus: []
): SceneNode<Node> {
  return sceneUnder(
    (slot) => engineOf(engine, object, slot),
    object,
    options,
    surplus,
  ) as SceneNode<Node>;
}

/** The texel under a pick or a UV. None for a miss, or where the surface does not show. */
export function texelAt(
  surface: Surface,
  hit: PickingInfo | Uv | null | undefined,
  options?: TexelOptions,
  ...surplus: []
): TexelPosition | undefined {
  return Adoption.of(surface).texelAt(hit, checkSlot(options, surplus));
}
