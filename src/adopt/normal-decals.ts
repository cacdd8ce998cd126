// Makes a normal decal light the right way, whichever way a material reads its normal map.

import type { Editable, Surface } from '../api/patcher.ts';
import { PatchError } from '../common/errors.ts';
import type { DecalMap } from '../mesh/mesh.ts';
import { cross, dot, mix, vectorAt } from '../mesh/vectors.ts';
import type { NormalFrame, Sampling } from './engine-model.ts';
import type { ShapeAtHit } from './mesh-cache.ts';

/** For a normal map's red and green: 1 if it points right, or up, on the surface, and otherwise -1. */
export type Signs = readonly [red: number, green: number];

export function refuseNormalMap(label: string, fault: string): never {
  const message = `The normal map "${label}" ${fault}, so a decal on it would light wrongly. Leave the normal decal out.`;
  throw new PatchError('unsupported-texture', message);
}

/** Whether most tangents point along u, and most bitangents along v. Exporters differ in the second. */
function tangentSigns({ source, indices }: ShapeAtHit, uvSet: number): Signs {
  const [positions, normals, tangents] = (['position', 'normal', 'tangent'] as const).map((name) =>
    source.attribute(name),
  );
  const uvs = source.uvs(uvSet);
  if (!positions || !normals || !tangents || !uvs) return [1, 1];
  let [alongU, alongV] = [0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const corner = indices[i];
    const [p, q] = [indices[i + 1], indices[i + 2]].map((other) => ({
      edge: mix(vectorAt(positions, 3 * other), 1, vectorAt(positions, 3 * corner), -1),
      u: uvs[2 * other] - uvs[2 * corner],
      v: uvs[2 * other + 1] - uvs[2 * corner + 1],
    }));
    const winding = Math.sign(p.u * q.v - q.u * p.v);
    const tangent = vectorAt(tangents, 4 * corner);
    const bitangent = cross(vectorAt(normals, 3 * corner), tangent);
    alongU += winding * Math.sign(dot(tangent, mix(p.edge, q.v, q.edge, -p.v)));
    alongV +=
      winding *
      Math.sign(tangents[4 * corner + 3] * dot(bitangent, mix(q.edge, p.u, p.edge, -q.u)));
  }
  return [alongU < 0 ? -1 : 1, alongV < 0 ? -1 : 1];
}

export function signsOf(
  shape: ShapeAtHit,
  { axes, signs }: NormalFrame,
  { label, matrix, uvSet }: Sampling,
  { upwards, behind }: { upwards: boolean; behind: boolean },
): Signs {
  const factors = [signs, [1, upwards ? 1 : -1]];
  // Engines turn the whole frame round on a triangle's back: a dent there is a bump in front.
  if (behind) factors.push([-1, -1]);
  if (axes !== 'transformed-uvs') {
    const [a, b, c, d] = matrix;
    if (Math.abs(b) + Math.abs(c) > 0.01 * (Math.abs(a) + Math.abs(d)))
      refuseNormalMap(label, 'is rotated, while the engine does not rotate its vectors');
    factors.push([a, d]);
  }
  if (axes === 'tangents') {
    shape.kept.tangentSigns ??= tangentSigns(shape, uvSet);
    factors.push([...shape.kept.tangentSigns]);
  }
  const product = (axis: number) => factors.reduce((it, pair) => (pair[axis] < 0 ? -it : it), 1);
  return [product(0), product(1)];
}

/**
 * A projection writes vectors in the format that it reads. So for a map that has another, this makes
 * the decal again in that one. The surfaces that it needs are added to `scratch`.
 */
export function inFormatOfMap(map: DecalMap, [red, green]: Signs, scratch: Editable[]): DecalMap {
  const { source, from, normalFormat } = map;
  const scale = [red, normalFormat === 'dx' ? -green : green] as const;
  if (scale[0] > 0 && scale[1] > 0) return { ...map, normalFormat: red === green ? 'gl' : 'dx' };
  const { width, height } = from ?? source;
  const format = source.format.includes('float') ? 'rgba16float' : 'rgba8unorm';
  const [mirrored, upright] = [0, 1].map(() => {
    const surface = (map.surface as Editable).patcher.createSurface({ width, height, format });
    scratch.push(surface);
    return surface as Surface;
  });
  // The first patch flips the picture and its vectors. The second flips only the picture back.
  mirrored.apply(source, { from, scale, normalFormat });
  upright.apply(mirrored, { scale });
  return { ...map, source: upright, from: undefined, normalFormat: red === green ? 'gl' : 'dx' };
}
