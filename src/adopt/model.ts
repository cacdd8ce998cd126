// `adoptModel`, for any engine: adopts a model's maps, and makes those that it lacks or must not share.

import { type Patcher, runtimeOf, type Surface } from '../api/patcher.ts';
import {
  checkLimit,
  fields,
  flag,
  integer,
  keys,
  noMoreOptions,
  refuse,
  text,
} from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { adoptItem, checkOwner, patcherOn } from './adopt.ts';
import { Adoption, release } from './adoption.ts';
import { projectAt } from './decals.ts';
import type { EngineImage } from './engine.ts';
import type { Blank, EngineModel, MapSlot } from './engine-model.ts';
import type { AdoptedModel, ModelOptions } from './model-options.ts';
import { prepareModel } from './prepare-model.ts';
import { refuseInstances } from './refusals.ts';
import { setValueAt } from './slot.ts';
import { surfaceFor } from './surface.ts';

interface Disposable {
  dispose(): void;
}

/** One map of one material. It has no texture if that is to be made. */
interface Wanted<Mesh, Material, Texture> {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly slot: MapSlot<Material>;
  readonly texture: Texture | undefined;
}

interface Settings {
  readonly maps: readonly string[];
  readonly create: number | undefined;
  readonly copy: boolean;
  readonly patcher: Patcher;
}

const MODEL_KEYS = keys('maps', 'create', 'copy', 'patcher');
const AS_IT_IS = { components: undefined, upsideDown: undefined };

/** Calls take turns, or two could each give one material the map that it lacks. */
const turns = new WeakMap<GPUDevice, Promise<unknown>>();

function checkNames(value: unknown = ['color']): string[] {
  if (!Array.isArray(value) || value.length === 0)
    return refuse('maps', value, "one or more names, such as ['color', 'normal']");
  return Array.from(value, (name, i) => text(`maps[${i}]`, name));
}

function findMaps<Mesh, Material, Texture>(
  engine: EngineModel<Mesh, Material, Texture>,
  { maps, create }: Settings,
): Wanted<Mesh, Material, Texture>[] {
  const users = new Map(
    engine.meshes.flatMap((mesh) => engine.materialsOf(mesh).map((it) => [it, mesh] as const)),
  );
  const all = maps.flatMap((name) => {
    const possible = [...users].flatMap(([material, mesh]) => {
      const slot = engine.slotOf(material, name);
      return slot ? { mesh, material, slot, texture: engine.textureAt(material, slot.path) } : [];
    });
    const found = possible.filter(({ slot, texture }) => texture || (create && slot.blank));
    if (found.length > 0) return found;
    if (possible.length === 0) refuseInstances([...engine.instanced.values()][0]);
    const remedy = possible.some(({ slot }) => slot.blank)
      ? 'Pass create: 1024, or another size, to give it one.'
      : 'Pass a model with UVs, whose materials can have that map.';
    throw new PatchError('invalid-argument', `The model has no "${name}" map. ${remedy}`);
  });
  // Roughness and metalness may be one slot.
  return all.filter(
    ({ material, slot }, i) =>
      i === all.findIndex((it) => it.material === material && it.slot.path === slot.path),
  );
}

/** The texels that an engine shows now, in a surface that nothing mirrors. */
function snapshotOf(patcher: Patcher, image: EngineImage): Surface {
  const { texture, premultiplied } = image.upload();
  if (premultiplied || !texture.format.startsWith('rgba8unorm')) {
    const kind = premultiplied ? 'is premultiplied' : `has format ${texture.format}`;
    const message = `The texture "${image.label}" ${kind}, and copy takes only straight RGBA bytes. Give the clone its own texture yourself.`;
    throw new PatchError('unsupported-texture', message);
  }
  return surfaceFor(patcher, image, AS_IT_IS, true);
}

/** Gives each texture's surface. The scene changes only once nothing can be refused any more. */
async function adoptMaps<Mesh, Material, Texture extends Disposable>(
  engine: EngineModel<Mesh, Material, Texture>,
  settings: Settings,
): Promise<Map<Texture, Surface>> {
  const { scene } = engine;
  const { create = 0, copy, patcher } = settings;
  const wanted = findMaps(engine, settings);
  if (copy) engine.checkCopyable?.();
  const surfaces = new Map<Texture, Surface>();
  const made: Texture[] = [];
  const copies = new Map<Texture, Texture>();

  const adopt = async (texture: Texture): Promise<Surface> => {
    const surface = await adoptItem(scene, texture, AS_IT_IS, patcher);
    surfaces.set(texture, surface);
    return surface;
  };
  const blankOf = async ({ colour, srgb = false }: Blank<Material>): Promise<Texture> => {
    const texture = await engine.createTexture({ width: create, height: create }, { srgb });
    made.push(texture);
    (await adopt(texture)).fill([...colour.map((it) => Math.round(255 * it)), 255]);
    return texture;
  };
  const copyOf = async (like: Texture): Promise<Texture> => {
    await scene.ready(like);
    const snapshot = snapshotOf(patcher, scene.imageOf(like, like) as EngineImage);
    try {
      const texture = await engine.createTexture(snapshot, { like });
      made.push(texture);
      copies.set(like, texture);
      (await adopt(texture)).apply(snapshot);
      return texture;
    } finally {
      snapshot.destroy();
    }
  };

  const textures: Texture[] = [];
  try {
    for (const { mesh, slot, texture } of wanted) {
      if (!texture) textures.push(await blankOf(slot.blank as Blank<Material>));
      else if (copy) textures.push(copies.get(texture) ?? (await copyOf(texture)));
      else {
        (Adoption.of(await adopt(texture)).image as EngineImage<Mesh>).join?.(mesh);
        textures.push(texture);
      }
    }
    // A new texture is black until its first submit.
    if (made.length > 0) patcher.submit();
  } catch (error) {
    for (const texture of made) {
      surfaces.get(texture)?.destroy();
      texture.dispose();
    }
    throw error;
  }

  const clones = copy ? engine.cloneMaterials() : undefined;
  wanted.forEach(({ mesh, material, slot, texture }, i) => {
    if (texture === textures[i]) return;
    const own = clones?.get(material) ?? material;
    setValueAt(own, slot.path, textures[i]);
    if (!texture) slot.blank?.install?.(own, engine.hasTangents(mesh));
  });
  return surfaces;
}

export async function adoptModelOf<Mesh, Material, Texture extends Disposable, Hit>(
  engineOf: () => EngineModel<Mesh, Material, Texture>,
  options: ModelOptions | undefined,
  surplus: readonly unknown[],
): Promise<AdoptedModel<Hit>> {
  noMoreOptions('adoptModel', surplus);
  const given = fields('options', options, MODEL_KEYS);
  const engine = engineOf();
  const maps = checkNames(given.maps);
  const create = given.create === undefined ? undefined : integer('create', given.create, 1);
  const copy = flag('copy', given.copy);
  const device = await engine.scene.device();
  const { patcher = patcherOn(device) } = given as ModelOptions;
  checkOwner(patcher, device);
  checkLimit('create', create ?? 1, runtimeOf(patcher).maxSide, 'Ask for smaller maps.');

  const start = () => adoptMaps(engine, { maps, create, copy, patcher });
  const turn = (turns.get(device) ?? Promise.resolve()).then(start);
  turns.set(
    device,
    Promise.allSettled([turn]).then(() => {}),
  );
  const byTexture = await turn;
  const surfaces = Object.freeze([...new Set(byTexture.values())]);
  const model = { engine, maps: keys(...maps), surfaces: byTexture };
  return {
    patcher,
    surfaces,
    async prepare(...more: []) {
      noMoreOptions('prepare', more);
      await prepareModel(model, patcher);
    },
    project(hit, decals, box, ...more: []) {
      noMoreOptions('project', more);
      return projectAt(model, hit, decals, box);
    },
    async release(...more: []) {
      noMoreOptions('release', more);
      await Promise.all(surfaces.map((surface) => release(surface)));
    },
  };
}
