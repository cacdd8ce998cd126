// The calls of the engine entries, for any engine.

import type { Optional } from '../api/options.ts';
import { Patcher, runtimeOf, type Surface } from '../api/patcher.ts';
import {
  callback,
  type Fields,
  fields,
  flag,
  integer,
  keys,
  noMoreOptions,
  refuse,
} from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Lifetime } from '../edit/lifetime.ts';
import { findTextured, type SceneNode } from '../scene/tree.ts';
import { Adoption } from './adoption.ts';
import type { EngineImage, EngineScene } from './engine.ts';
import type { Reading } from './surface.ts';

export type SceneOptions = Optional<{
  /** The material's property that holds the texture. Its colour map by default. */
  slot: string;
  /** How many channels mean something, for an `ApplyTextureNode`. By default all that the format has. */
  components: number;
  /** Says that the engine was given the image bottom row first, as a bitmap flipped on decoding is. */
  upsideDown: boolean;
}>;

export type AdoptOptions<Item> = SceneOptions &
  Optional<{
    /** `patcherFor(renderer)` by default. */
    patcher: Patcher;
    /** Chooses among the textured objects. Without it, the last one found wins. */
    select: (item: Item) => boolean;
  }>;

/** Checks an entry's renderer, object and slot. */
export type EngineSceneOf<Item, Texture> = (slot: unknown) => EngineScene<Item, Texture>;

const SCENE_KEYS = keys('slot', 'components', 'upsideDown');
const ADOPT_KEYS = keys(...SCENE_KEYS, 'patcher', 'select');

const patchers = new WeakMap<GPUDevice, readonly [Patcher, Lifetime]>();
/** By device, then by image: two renderers may draw one image. */
const adoptions = new WeakMap<GPUDevice, WeakMap<object, Adoption>>();

const lost = new WeakSet<GPUDevice>();

/** A device's one patcher. A destroyed one is replaced, unless the device is lost. */
export function patcherOn(device: GPUDevice): Patcher {
  const known = patchers.get(device);
  if (known && (!known[1].ended || lost.has(device))) return known[0];
  if (!known) device.lost.then(() => lost.add(device));
  const patcher = new Patcher(device);
  patchers.set(device, [patcher, runtimeOf(patcher).lifetime]);
  return patcher;
}

function checkReading(options: Fields<'components' | 'upsideDown'>): Reading {
  const { components, upsideDown } = options;
  return {
    components: components === undefined ? undefined : integer('components', components, 1, 4),
    upsideDown: upsideDown === undefined ? undefined : flag('upsideDown', upsideDown),
  };
}

export function checkOwner(patcher: Patcher, device: GPUDevice): void {
  if (runtimeOf(patcher).device === device) return;
  const message = `The patcher is on another GPUDevice than the renderer. Use patcherFor(renderer).`;
  throw new PatchError('wrong-owner', message);
}

export async function adoptItem<Item, Texture>(
  engine: Omit<EngineScene<Item, Texture>, 'childrenOf'>,
  item: Item,
  reading: Reading,
  chosen: Patcher | undefined,
): Promise<Surface> {
  const texture = engine.textureOf(item) ?? refuse('object', item, `one with ${engine.wanted}`);
  const device = await engine.device();
  if (chosen) checkOwner(chosen, device);
  const key = await engine.ready(texture);
  const byImage = adoptions.get(device) ?? new WeakMap<object, Adoption>();
  adoptions.set(device, byImage);
  if (byImage.get(key)?.ended) await byImage.get(key)?.flush();

  // Nothing is awaited from here on, so that calls which overlap get one surface.
  const known = byImage.get(key);
  if (!known || known.ended) {
    const image = engine.imageOf(texture, item);
    const adoption = new Adoption(chosen ?? patcherOn(device), image, reading, known);
    byImage.set(key, adoption);
    return adoption.surface;
  }
  checkAgreement(known, reading, chosen);
  (known.image as EngineImage<Item>).join?.(item);
  return known.surface;
}

function checkAgreement(known: Adoption, reading: Reading, patcher: Patcher | undefined): void {
  const { surface } = known;
  const { components = surface.components, upsideDown = known.upsideDown } = reading;
  const adopted = `The texture "${surface.label}" is adopted already`;
  if (patcher && patcher !== surface.patcher) {
    const message = `${adopted}, by another Patcher. Use that one, or release the surface first.`;
    throw new PatchError('wrong-owner', message);
  }
  if (components !== surface.components || upsideDown !== known.upsideDown) {
    const options = `components: ${surface.components} and upsideDown: ${known.upsideDown}`;
    throw new PatchError('wrong-state', `${adopted}, with ${options}. Release the surface first.`);
  }
}

function nodeOf<Item, Texture>(
  engine: EngineScene<Item, Texture>,
  item: Item,
  reading: Reading,
): SceneNode<Item> {
  return {
    item,
    children: () => Array.from(engine.childrenOf(item), (child) => nodeOf(engine, child, reading)),
    hasTexture: () => engine.textureOf(item) !== undefined,
    adopt: (patcher) => adoptItem(engine, item, reading, patcher),
  };
}

export function sceneUnder<Item, Texture>(
  engineOf: EngineSceneOf<Item, Texture>,
  root: Item,
  options: SceneOptions | undefined,
  surplus: readonly unknown[],
): SceneNode<Item> {
  noMoreOptions('sceneOf', surplus);
  const given = fields('options', options, SCENE_KEYS);
  return nodeOf(engineOf(given.slot), root, checkReading(given));
}

/** The object whose texture a call is about. */
export function chooseUnder<Item, Texture>(
  engine: EngineScene<Item, Texture>,
  root: Item,
  select: unknown,
): Item {
  const accepts = callback('select', select) as ((item: Item) => boolean) | undefined;
  const found = findTextured(nodeOf(engine, root, checkReading({})), accepts);
  if (found) return found.item;
  const accepted = accepts ? ' and is accepted by select' : '';
  const message = `Neither the object nor any below it has ${engine.wanted}${accepted}. Pass a textured object, once it has loaded.`;
  throw new PatchError('invalid-argument', message);
}

export async function adoptUnder<Item, Texture>(
  engineOf: EngineSceneOf<Item, Texture>,
  root: Item,
  options: AdoptOptions<Item> | undefined,
  surplus: readonly unknown[],
): Promise<Surface> {
  noMoreOptions('adopt', surplus);
  const given = fields('options', options, ADOPT_KEYS);
  const engine = engineOf(given.slot);
  const reading = checkReading(given);
  const patcher = options?.patcher;
  if (patcher !== undefined) runtimeOf(patcher);
  const item = chooseUnder(engine, root, given.select);
  const texture = engine.textureOf(item) as Texture;
  const surface = await adoptItem(engine, item, reading, patcher);
  (Adoption.of(surface).image as EngineImage<Item, Texture>).follow?.(engine.slots, texture);
  return surface;
}
