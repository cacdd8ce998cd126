// Projects the decals of one hit on all the meshes and materials of a model that they reach.

import { stateOf } from '../api/editable.ts';
import type { Editable, Surface } from '../api/patcher.ts';
import { Source } from '../api/source.ts';
import { type Fields, fields, keys, refuse } from '../check/values.ts';
import { MAX_PADDING } from '../common/limits.ts';
import { clamp } from '../common/numbers.ts';
import type { DecalMap } from '../mesh/mesh.ts';
import { decalOf, MAP_KEYS, type Projection, planDecal, projectionOf } from '../mesh/project.ts';
import { checkProjector } from '../mesh/projector.ts';
import { boxAt, impactOf, isNear, transformOf } from './hit-box.ts';
import type { MapLayout } from './map-layout.ts';
import { type MeshSide, shapesOf } from './mesh-cache.ts';
import { inFormatOfMap, type Signs, signsOf } from './normal-decals.ts';
import { layoutsOf, type Model, rangesOf, sideOf } from './ranges.ts';
import { refuseInstances } from './refusals.ts';

type Decal = Omit<DecalMap, 'surface'>;

/** One decal on one range of triangles. */
interface Target {
  readonly side: MeshSide;
  readonly map: DecalMap;
  readonly layout: MapLayout;
  /** Only of a normal map. */
  readonly signs: Signs | undefined;
}

/** The default padding hides seams down to the mip level that has this side. */
const SMALLEST_SEAMLESS = 64;
const LEAST_PADDING = 4;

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

function paddingOf({ width, height, mipLevelCount }: Surface): number {
  const needed = mipLevelCount > 1 ? Math.ceil(Math.max(width, height) / SMALLEST_SEAMLESS) : 0;
  return clamp(needed, LEAST_PADDING, MAX_PADDING);
}

/** Refuses a target, or returns the function that records it, if it paints. The surfaces that it needs are added to `scratch`. */
function plan(
  projection: Projection,
  { map, layout, signs }: Target,
  scratch: Editable[],
): (() => void) | [] {
  const target = stateOf(map.surface).checkWritable();
  const decalOn = (on: Projection, options: DecalMap) =>
    decalOf(on, layout, target, { ...options });
  const { reached } = projection;
  const remade = signs && reached.triangles.length > 0;
  // A decal that is made again in its map's format is first checked as it was given.
  if (remade)
    decalOn({ ...projection, reached: { ...reached, triangles: new Uint32Array() } }, map);
  const decal = decalOn(projection, remade ? inFormatOfMap(map, signs, scratch) : map);
  return decal ? planDecal(decal) : [];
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
  const hit = theirHit === undefined || theirHit === null ? undefined : engine.hitOf(theirHit);
  if (!hit) return false;
  refuseInstances(engine.instanced.get(hit.mesh));
  const shapes = shapesOf(engine, options.fade !== undefined);
  const struck = shapes.get(hit.mesh);
  if (!struck) return false;

  const impact = impactOf(hit, struck);
  const box = boxAt(impact, options, leftHanded);
  const near = [...shapes].filter(([, it]) => it === struck || isNear(it.source, impact, box));
  const layouts = decals.map(([name]) => layoutsOf(model, shapes, name));
  const scratch: Editable[] = [];
  try {
    // All is planned before any is recorded, so that a refusal leaves every mesh as it was.
    const records = near.flatMap(([mesh, shape]) => {
      const targets = decals.flatMap(([name, decal], i) =>
        rangesOf(model, shape, name, impact.behind).map((range): Target => {
          const { material, texture, surface, behind, placement } = range;
          const { sampling, upwards } = placement;
          const { channels = range.channels, padding = paddingOf(surface) } = decal;
          const frame = name === 'normal' && engine.normalFrameOf(mesh, material, texture);
          return {
            side: sideOf(range),
            map: { ...decal, surface, channels, padding } as DecalMap,
            layout: layouts[i](range),
            signs: frame ? signsOf(shape, frame, sampling, { upwards, behind }) : undefined,
          };
        }),
      );
      const transform = transformOf(shape.source, leftHanded);
      return [...new Set(targets.map((it) => it.side))].flatMap((side) => {
        const projection = projectionOf(side.posedAs(shape), { ...box, transform });
        return targets
          .filter((it) => it.side === side)
          .flatMap((it) => plan(projection, it, scratch));
      });
    });
    for (const record of records) record();
  } finally {
    for (const surface of scratch) surface.destroy();
  }
  return true;
}
