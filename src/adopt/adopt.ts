// The calls of the engine entries, for any engine.

import type { Optional } from '../api/options.ts';
import { engineOf, Patcher } from '../api/patcher.ts';
import type { Surface } from '../api/surface.ts';
import { callback, type Fields, fields, flag, integer, keys, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Lifetime } from '../record/lifetime.ts';
import { findTextured, type SceneNode } from '../scene/tree.ts';
import { Adoption } from './adoption.ts';
import type { Host, Stage } from './host.ts';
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
export type StageOf<Item, Texture> = (slot: unknown) => Stage<Item, Texture>;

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
  patchers.set(device, [patcher, engineOf(patcher).lifetime]);
  return patcher;
}

function checkReading(options: Fields<'components' | 'upsideDown'>): Reading {
  const { components, upsideDown } = options;
  return {
    components: components === undefined ? undefined : integer('components', components, 1, 4),
    upsideDown: flag('upsideDown', upsideDown),
  };
}

async function adoptItem<Item, Texture>(
  stage: Stage<Item, Texture>,
  item: Item,
  reading: Reading,
  chosen: Patcher | undefined,
): Promise<Surface> {
  const texture = stage.textureOf(item) ?? refuse('object', item, `one with ${stage.wanted}`);
  const device = await stage.device();
  if (chosen && engineOf(chosen).device !== device) {
    const message = `The patcher is on another GPUDevice than the renderer. Use patcherFor(renderer).`;
    throw new PatchError('wrong-owner', message);
  }
  const image = await stage.ready(texture);
  const byImage = adoptions.get(device) ?? new WeakMap<object, Adoption>();
  adoptions.set(device, byImage);
  if (byImage.get(image)?.ended) await byImage.get(image)?.flush();

  // Nothing is awaited from here on, so that calls which overlap get one surface.
  const known = byImage.get(image);
  if (!known || known.ended) {
    const host = stage.hostOf(texture, item);
    const adoption = new Adoption(chosen ?? patcherOn(device), host, reading, known);
    byImage.set(image, adoption);
    return adoption.surface;
  }
  checkAgreement(known, reading, chosen);
  (known.host as Host<Item>).join?.(item);
  return known.surface;
}

function checkAgreement(known: Adoption, reading: Reading, patcher: Patcher | undefined): void {
  const { surface } = known;
  const { components = surface.components } = reading;
  const adopted = `The texture "${surface.label}" is adopted already`;
  if (patcher && patcher !== surface.patcher) {
    const message = `${adopted}, by another Patcher. Use that one, or release the surface first.`;
    throw new PatchError('wrong-owner', message);
  }
  if (components !== surface.components || (reading.upsideDown && !known.upsideDown)) {
    const options = `components: ${surface.components} and upsideDown: ${known.upsideDown}`;
    throw new PatchError('wrong-state', `${adopted}, with ${options}. Release the surface first.`);
  }
}

function nodeOf<Item, Texture>(
  stage: Stage<Item, Texture>,
  item: Item,
  reading: Reading,
): SceneNode<Item> {
  return {
    item,
    children: () => Array.from(stage.childrenOf(item), (child) => nodeOf(stage, child, reading)),
    hasTexture: () => stage.textureOf(item) !== undefined,
    adopt: (patcher) => adoptItem(stage, item, reading, patcher),
  };
}

export function sceneUnder<Item, Texture>(
  stageOf: StageOf<Item, Texture>,
  root: Item,
  options: SceneOptions | undefined,
): SceneNode<Item> {
  const given = fields('options', options, SCENE_KEYS);
  return nodeOf(stageOf(given.slot), root, checkReading(given));
}

/** The object whose texture a call is about. */
export function chooseUnder<Item, Texture>(
  stage: Stage<Item, Texture>,
  root: Item,
  select: unknown,
): Item {
  const accepts = callback('select', select) as ((item: Item) => boolean) | undefined;
  const found = findTextured(nodeOf(stage, root, checkReading({})), accepts);
  if (found) return found.item;
  const accepted = accepts ? ' and is accepted by select' : '';
  const message = `Neither the object nor any below it has ${stage.wanted}${accepted}. Pass a textured object, once it has loaded.`;
  throw new PatchError('invalid-argument', message);
}

export async function adoptUnder<Item, Texture>(
  stageOf: StageOf<Item, Texture>,
  root: Item,
  options: AdoptOptions<Item> | undefined,
): Promise<Surface> {
  const given = fields('options', options, ADOPT_KEYS);
  const stage = stageOf(given.slot);
  const reading = checkReading(given);
  const patcher = options?.patcher;
  if (patcher !== undefined) engineOf(patcher);
  return adoptItem(stage, chooseUnder(stage, root, given.select), reading, patcher);
}
