// The twin of src/mesh/space.ts, src/mesh/painter.ts and the dabs in mesh_stroke.wgsl.

import type { Size } from '../common/rect.ts';
import type { UvLayout } from '../mesh/options.ts';
import type { StrokeOptions } from '../paint/options.ts';
import type { Dab } from './dabs.ts';
import { channelsOf, clip, type Image } from './image.ts';
import { areaOf, axesOf, cross, dot, minus, scaled, unit, type Vec } from './mesh-box.ts';
import { samplerOf } from './mesh-decal.ts';
import { clamp } from './mesh-islands.ts';
import { BOX, type Model, type Reached, texelsUnder } from './mesh-texels.ts';
import { ratio, times } from './modes.ts';
import { type Footprint, falloff } from './tips.ts';
import { arithmeticOf } from './values.ts';

/** By `UvMesh`. */
export const models = new WeakMap<object, (layout: UvLayout | undefined) => Model>();

export const normalOf = ([a, b, c]: readonly Vec[]): Vec => cross(minus(b, a), minus(c, a));

/** The side of a typical texel, by the areas of up to 1,024 triangles. */
export function texelSize({ triangles, layout }: Model, { width, height }: Size): number {
  const sample = [...layout].filter(
    ([, uvs], i) => i % Math.ceil(layout.size / 1024) === 0 && areaOf(uvs) !== 0,
  );
  const inSpace = sample.reduce(
    (sum, [it]) => sum + Math.hypot(...normalOf(triangles[it].positions)),
    0,
  );
  const onTexture = sample.reduce((sum, [, uvs]) => sum + Math.abs(areaOf(uvs)), 0);
  return Math.sqrt(inSpace / (onTexture * width * height));
}

/** The way from a point to the nearest of a triangle that has an area. */
export function wayTo(positions: readonly Vec[], point: Vec): Vec {
  const [corners, normal] = [positions.map((it) => minus(it, point)), unit(normalOf(positions))];
  const edges = corners.map((from, i) => minus(corners[(i + 1) % 3], from));
  const ways = corners.every((from, i) => dot(cross(from, edges[i]), normal) >= 0)
    ? [scaled(normal, dot(corners[0], normal))]
    : edges.map((edge, i) =>
        minus(corners[i], scaled(edge, clamp(dot(corners[i], edge) / dot(edge, edge), -1, 0))),
      );
  return ways.sort((a, b) => dot(a, a) - dot(b, b))[0];
}

/** The mesh's nearest point within reach, and its triangle's normal. */
function contactOf(
  { triangles }: Model,
  { at, span, facing }: Dab['onPath'],
  size: number,
): Vec[] | undefined {
  const reach = (span + size) / 2;
  let least = reach ** 2;
  let contact: Vec[] | undefined;
  for (const { positions } of triangles) {
    const normal = unit(normalOf(positions));
    if (!(dot(normal, facing ?? normal) > 0)) continue;
    const way = wayTo(positions, at);
    if (dot(way, way) > least - (contact ? 1e-9 * reach ** 2 : 0)) continue;
    least = dot(way, way);
    contact = [at.map((it, i) => it + way[i]), normal];
  }
  return contact;
}

type Cover = (texel: Reached) => ReturnType<Footprint['at']>;

/** `radius` is a share of the box's half side. */
function ball({ format }: Image, radius: number, hardness: number): Cover {
  const math = arithmeticOf(format);
  const { one, fraction } = math;
  return ({ point, spans }) => {
    const texel = Math.sqrt(2 * dot(spans, spans));
    const outer = Math.min(Math.max(radius, texel / 2) + texel / 2, 1);
    const squared = point
      .map((it) => Math.min(Math.abs(it - BOX / 2) >> 5, 65535) / (one === 1 ? 65536 : 1))
      .reduce((sum, it) => sum + times(math, it, it), 0);
    const depth = fraction(outer) - math.root(Math.min(squared, one));
    if (depth <= 0) return undefined;
    const rim = ratio(math, depth, fraction(Math.min(texel, 1)));
    return [
      falloff(math, depth, fraction(outer * (1 - hardness))),
      times(math, rim, fraction(Math.min((2 * radius) / texel, 1))),
    ];
  };
}

function image(surface: Image, tip: Image): Cover {
  const { one, widen } = arithmeticOf(surface.format);
  const sample = samplerOf(
    surface,
    tip,
    channelsOf(tip.format).length === 1 ? { as: 'coverage' } : {},
    false,
  );
  return (texel) => [clamp(widen(sample(texel), false)[3], 0, one), one];
}

export interface MeshFootprint extends Footprint {
  readonly position: Vec;
  readonly normal: Vec;
  /** Where each of its texels lies in space, by the texel's index. */
  points(): [index: number, point: Vec][];
}

/** None if the dab lies too far off the mesh. */
export function footprintsOn(
  model: Model,
  surface: Image,
  { onPath }: Dab,
  options: StrokeOptions,
): MeshFootprint[] {
  const [point, normal] = contactOf(model, onPath, options.size as number) ?? [];
  if (!point) return [];
  const { stray, heading, size } = onPath;
  const [right, down] = axesOf({ normal });
  const position = point.map((it, i) => it + (right[i] * stray[0] + down[i] * stray[1]));
  const rotation =
    onPath.rotation + (heading ? Math.atan2(dot(heading, down), dot(heading, right)) : 0);
  const box = { position, normal, padding: options.padding };

  const tip = options.tip as Image | undefined;
  const texel = texelSize(model, surface);
  const side = Math.max(size, 2 * texel) + 2 * texel;
  const scale = tip ? size / Math.max(tip.width, tip.height) : 0;
  const cover = tip ? image(surface, tip) : ball(surface, size / side, options.hardness ?? 1);
  const sides = tip ? [tip.width * scale, tip.height * scale, size] : [side, side, side];
  const reached = [
    ...(tip
      ? texelsUnder(model, surface, { ...box, rotation, size: [sides[0], sides[1]] })
      : texelsUnder(model, surface, { ...box, size: side, occlude: false }, true)),
  ];
  const indexOf = ({ x, y }: { x: number; y: number }): number => y * surface.width + x;
  const covers = new Map(reached.map((it) => [indexOf(it), cover(it)]));
  const axes = axesOf({ normal, rotation: tip ? rotation : 0 });
  const inSpace = ({ point }: Reached): Vec =>
    position.map((it, i) =>
      axes.reduce((sum, axis, j) => sum + axis[i] * sides[j] * (point[j] / BOX - 0.5), it),
    );
  return [
    {
      box: clip(surface),
      centre: [],
      back: [],
      at: (x, y) => covers.get(indexOf({ x, y })),
      position,
      normal,
      points: () => reached.map((it) => [indexOf(it), inSpace(it)]),
    },
  ];
}
