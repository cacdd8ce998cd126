import { addScaled, cross, dot, subtract, type Vec3, vertexOf } from '../model/vector.ts';
import type { Draw } from './merge.ts';
import type { DecodedPrimitive } from './primitive.ts';
import { uvSetOf } from './topology.ts';
import type { TextureSet } from './types.ts';

/** So many of a primitive's triangles stand for all. */
const SAMPLES = 256;

/** The share of its triangles whose bitangent points down the image. */
function shareGreenDown(primitive: DecodedPrimitive, texCoord: number): number {
  const tangents = primitive.read('TANGENT', 4);
  const normals = tangents && primitive.read('NORMAL', 3);
  if (!tangents || !normals) return 0;
  const positions = primitive.read('POSITION', 3) as Float32Array;
  const uvs = primitive.read(`TEXCOORD_${uvSetOf(primitive.json, texCoord)}`, 2) as Float32Array;
  const { indices } = primitive;
  let [down, count] = [0, 0];
  for (let i = 0; i < indices.length; i += 3 * Math.ceil(indices.length / 3 / SAMPLES), count++) {
    const [a, b, c] = indices.subarray(i, i + 3);
    const edge = (to: number): Vec3 => subtract(vertexOf(positions, to), vertexOf(positions, a));
    const step = (to: number, axis: number): number => uvs[2 * to + axis] - uvs[2 * a + axis];
    const winding = step(b, 0) * step(c, 1) - step(c, 0) * step(b, 1);
    const alongV = addScaled(addScaled([0, 0, 0], edge(c), step(b, 0)), edge(b), -step(c, 0));
    const [x, y, z, sign] = tangents.subarray(4 * a, 4 * a + 4);
    if (sign * winding * dot(cross(vertexOf(normals, a), [x, y, z]), alongV) > 0) down++;
  }
  return down / (count || 1);
}

/** glTF means green to point up the image, but renderers follow a file's own tangents, and some exporters turn those over. */
export function normalFormatOf(
  draws: readonly Draw[],
  texCoord: number,
): TextureSet['normalFormat'] {
  const primitives = [...new Set(draws.map(({ primitive }) => primitive))];
  const balance = primitives.reduce(
    (sum, it) => sum + it.indices.length * (shareGreenDown(it, texCoord) - 0.5),
    0,
  );
  return balance > 0 ? 'dx' : 'gl';
}
