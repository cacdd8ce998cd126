// Projects the decals of one hit on all the meshes and materials of a model that they reach.

import { stateOf } from '../api/editable.ts';
import type { Editable, Surface } from '../api/patcher.ts';
import { Source } from '../api/source.ts';
import { type Fields, fields, keys, refuse } from '../check/values.ts';
import { type DecalMap, UvMesh } from '../mesh/mesh.ts';
import { MAP_KEYS } from '../mesh/project.ts';
import { checkProjector } from '../mesh/projector.ts';
import { Adoption } from './adoption.ts';
import type { EngineModel } from './engine-model.ts';
import { boxAt, impactOf, isNear, transformOf } from './hit-box.ts';
import { type MeshSide, type Placement, ShapeAtHit } from './mesh-cache.ts';
import { inFormatOfMap, type Signs, signsOf } from './normal-decals.ts';

export interface Model<Mesh, Material, Texture> {
  readonly engine: EngineModel<Mesh, Material, Texture>;
  readonly maps: ReadonlySet<string>;
  readonly surfaces: ReadonlyMap<Texture, Surface>;
}

type Decal = Omit<DecalMap, 'surface'>;

/** One decal on one range of triangles. */
interface Target {
  readonly side: MeshSide;
  readonly map: DecalMap;
  readonly placement: Placement;
  /** Only of a normal map. */
  readonly signs: Signs | undefined;
}

const BOX_KEYS = keys<string>('size', 'depth', 'normal', 'up', 'rotation', 'occlude', 'fade');
const DECAL_KEYS = keys('source', ...[...MAP_KEYS].filter((key) => key !== 'layout'));

function checkDecals(value: unknown, maps: ReadonlySet<string>): [name: string, Decal][] {
  const given = Object.entries(fields('decals', value, maps)).filter(([, it]) => it !== undefined);
  if (given.length === 0) refuse('decals', value, `a source for any of ${[...maps].join(', ')}`);
  return given.map(([name, it]) => {
    const bare = it instanceof Source || 'patcher' in Object(it);
    if (!bare && (it as Fields<'source'> | null)?.source === undefined)
      refuse(`decals.${name}`, it, 'a source, or { source }', 'Make one with createSource().');
    const own = (bare ? { source: it } : fields(`decals.${name}`, it, DECAL_KEYS)) as Decal;
    if (name !== 'normal') return [name, { ...own, blend: own.blend ?? 'over' }];
    const { blend = 'normal-map', normalFormat = 'gl' } = own;
    return [name, { ...own, blend, normalFormat }];
  });
}

/** Whether a target goes on where another ends. As two, each would paint its padding over the other. */
function continues(last: Target, next: Target): boolean {
  const style = ({ placement: { sampling, upwards }, map, signs }: Target): string =>
    [sampling.uvSet, sampling.matrix, sampling.repeats, upwards, map.channels, signs].join();
  return (
    last.side === next.side &&
    last.map.surface === next.map.surface &&
    last.placement.first + last.placement.count === next.placement.first &&
    style(last) === style(next)
  );
}

function targetsOf<Mesh, Material, Texture>(
  { engine, surfaces }: Model<Mesh, Material, Texture>,
  { mesh, shape, hitBehind }: { mesh: Mesh; shape: ShapeAtHit<Material>; hitBehind: boolean },
  [name, decal]: [string, Decal],
): Target[] {
  const targets: Target[] = [];
  for (const { material, first, count, clockwise, sides } of shape.source.parts) {
    const slot = engine.slotOf(material, name);
    const texture = slot && engine.textureAt(material, slot.path);
    const surface = texture && surfaces.get(texture);
    if (!slot || !texture || !surface) continue;
    const behind = sides === 'both' ? hitBehind : sides === 'back';
    const sampling = engine.samplingOf(texture);
    const upwards = sampling.flipped !== Adoption.of(surface).upsideDown;
    const frame = name === 'normal' ? engine.normalFrameOf(mesh, material, texture) : undefined;
    const target: Target = {
      side: shape.side(clockwise, behind),
      map: { ...decal, surface, channels: decal.channels ?? (slot.channels as Decal['channels']) },
      placement: { first, count, sampling, upwards },
      signs: frame && signsOf(shape, frame, sampling, { upwards, behind }),
    };
    const last = targets.at(-1);
    if (last && continues(last, target)) {
      const placement = { ...last.placement, count: last.placement.count + count };
      targets[targets.length - 1] = { ...last, placement };
    } else targets.push(target);
  }
  return targets;
}

export function projectAt<Mesh, Material, Texture>(
  model: Model<Mesh, Material, Texture>,
  theirHit: unknown,
  givenDecals: unknown,
  givenBox: unknown,
): boolean {
  const { engine } = model;
  const { leftHanded } = engine;
  for (const surface of model.surfaces.values()) stateOf(surface).checkWritable();
  const decals = checkDecals(givenDecals, model.maps);
  const options = fields('box', givenBox, BOX_KEYS);
  checkProjector({ ...options, position: [0, 0, 0], normal: [0, 0, 1], up: undefined });
  if (theirHit === undefined || theirHit === null) return false;
  const hit = engine.hitOf(theirHit);
  const struck = hit && engine.meshes.includes(hit.mesh) && engine.shapeOf(hit.mesh);
  if (!hit || !struck) return false;

  const withNormals = options.fade !== undefined;
  const struckShape = new ShapeAtHit(struck, withNormals);
  const impact = impactOf(hit, struckShape);
  const box = boxAt(impact, options, leftHanded);
  // Projecting on a triangle with no area checks the options, and paints nothing.
  const nothing = new UvMesh({ positions: new Float32Array(9), uvs: new Float32Array(6) });

  const plans = engine.meshes.flatMap((mesh) => {
    const source = mesh === hit.mesh ? struck : engine.shapeOf(mesh);
    if (!source || (source !== struck && !isNear(source, impact, box))) return [];
    const shape = source === struck ? struckShape : new ShapeAtHit(source, withNormals);
    const reached = { mesh, shape, hitBehind: impact.behind };
    const targets = decals.flatMap((decal) => targetsOf(model, reached, decal));
    if (targets.length === 0) return [];
    const transform = transformOf(source, leftHanded);
    nothing.project(
      targets.map(({ map }) => map),
      { ...box, transform },
    );
    const layouts = targets.map(({ side, placement }) => side.layoutOf(source, placement));
    return { shape, transform, targets, layouts };
  });

  const scratch: Editable[] = [];
  try {
    for (const { shape, transform, targets, layouts } of plans) {
      const maps = targets.map(({ map, signs }, i) => ({
        ...(signs ? inFormatOfMap(map, signs, scratch) : map),
        layout: layouts[i],
      }));
      for (const side of new Set(targets.map((it) => it.side))) {
        side.follow(shape);
        const own = maps.filter((_, i) => targets[i].side === side);
        side.mesh.project(own, { ...box, transform });
      }
    }
  } finally {
    for (const surface of scratch) surface.destroy();
  }
  return true;
}
