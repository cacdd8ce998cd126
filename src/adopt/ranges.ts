// Finds the ranges of a model's triangles on which one of its maps lies.

import type { Surface } from '../api/patcher.ts';
import { PatchError } from '../common/errors.ts';
import { Adoption } from './adoption.ts';
import type { EngineModel } from './engine-model.ts';
import type { MapLayout } from './map-layout.ts';
import type { Laid, MeshSide, Placement, ShapeAtHit, Shapes } from './mesh-cache.ts';

export interface Model<Mesh, Material, Texture> {
  readonly engine: EngineModel<Mesh, Material, Texture>;
  readonly maps: ReadonlySet<string>;
  readonly surfaces: ReadonlyMap<Texture, Surface>;
}

/** Triangles of one mesh that have one material, and that material's map of one kind. */
export interface MapRange<Material, Texture> {
  readonly shape: ShapeAtHit<Material>;
  readonly material: Material;
  readonly texture: Texture;
  readonly surface: Surface;
  readonly channels: string | undefined;
  readonly clockwise: boolean;
  /** Whether the decal is for the triangles' backs. */
  readonly behind: boolean;
  readonly placement: Placement;
}

type AnyRange = MapRange<unknown, unknown>;

/** `hitBehind` chooses the side of triangles that show both. */
export function rangesOf<Mesh, Material, Texture>(
  { engine, surfaces }: Model<Mesh, Material, Texture>,
  shape: ShapeAtHit<Material>,
  map: string,
  hitBehind = false,
): MapRange<Material, Texture>[] {
  const ranges: MapRange<Material, Texture>[] = [];
  for (const { material, first, count, clockwise, sides } of shape.source.parts) {
    const slot = engine.slotOf(material, map);
    const texture = slot && engine.textureAt(material, slot.path);
    const surface = texture && surfaces.get(texture);
    if (!slot || !texture || !surface) continue;
    const last = ranges.at(-1);
    // A box has six parts with one material, and they need only one layout.
    if (last?.material === material && last.placement.first + last.placement.count === first) {
      const placement = { ...last.placement, count: last.placement.count + count };
      ranges[ranges.length - 1] = { ...last, placement };
      continue;
    }
    const behind = sides === 'both' ? hitBehind : sides === 'back';
    const sampling = engine.samplingOf(texture);
    const upwards = sampling.flipped !== Adoption.of(surface).upsideDown;
    const placement = { first, count, sampling, upwards };
    const { channels } = slot;
    ranges.push({ shape, material, texture, surface, channels, clockwise, behind, placement });
  }
  return ranges;
}

export const sideOf = ({ shape, clockwise, behind }: AnyRange): MeshSide =>
  shape.side(clockwise, behind);

const lay = (range: AnyRange): Laid => sideOf(range).layoutOf(range.shape.source, range.placement);

/** Prepares a range by itself, or refuses it. */
export function ownLayoutOf(range: AnyRange): MapLayout {
  const layout = lay(range);
  if (layout instanceof PatchError) throw layout;
  return layout;
}

/** Gives the function that lays a range of one kind of map among all those that share its surface. */
export function layoutsOf<Mesh, Material, Texture>(
  model: Model<Mesh, Material, Texture>,
  shapes: Shapes<Mesh, Material>,
  map: string,
): (range: AnyRange) => MapLayout {
  const all = [...shapes.values()].flatMap((shape) => rangesOf(model, shape, map));
  const bySurface = new Map<Surface, Set<MapLayout>>();
  const layoutsOn = (surface: Surface): Set<MapLayout> => {
    const laid = all.filter((it) => it.surface === surface).map(lay);
    // A neighbour that cannot be laid refuses only the decals that reach it.
    return new Set(laid.filter((it): it is MapLayout => !(it instanceof PatchError)));
  };
  return (range) => {
    const layouts = bySurface.get(range.surface) ?? layoutsOn(range.surface);
    bySurface.set(range.surface, layouts);
    return ownLayoutOf(range).among(layouts);
  };
}
