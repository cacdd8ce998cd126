// Lists and decodes what the default scene draws.

import { AccessorReader } from './accessors.ts';
import type { Asset } from './buffers.ts';
import type { Decoders } from './decoders.ts';
import { meshoptStreamOf } from './extensions.ts';
import { itemOf } from './json.ts';
import { type Draw, triangleCountOf } from './merge.ts';
import { skinTransform, type VertexTransform } from './pose.ts';
import { DecodedPrimitive } from './primitive.ts';
import { type OnProgress, progressCounter } from './progress.ts';
import { instanceCount, instanceMatrices, jointMatrices, type Scene, walkScene } from './scene.ts';
import type { Gltf, Primitive } from './schema.ts';
import { hasTriangles, triangleCount } from './topology.ts';

const MAX_TRIANGLES = 2 ** 23;

function checkTriangleCount(count: number): void {
  if (count <= MAX_TRIANGLES) return;
  const [has, most] = [count, MAX_TRIANGLES].map((it) => it.toLocaleString('en'));
  throw new Error(
    `The model has ${has} triangles, and at most ${most} can be opened. Decimate it.`,
  );
}

/** What is known of a draw before anything is decoded. */
interface PlannedDraw extends Pick<Draw, 'morphWeights' | 'instanceCount'> {
  readonly node: number;
  readonly primitive: Primitive;
  /** In all its instances. */
  readonly triangles: number;
}

function* planDraws(json: Gltf, scene: Scene, warnings: Set<string>): Generator<PlannedDraw> {
  for (const index of scene.shown) {
    const node = itemOf(json.nodes, index, 'node');
    if (node.mesh === undefined) continue;
    const mesh = itemOf(json.meshes, node.mesh, 'mesh');
    const morphWeights = node.weights ?? mesh.weights ?? [];
    const instances = instanceCount(json, node);
    for (const primitive of mesh.primitives ?? []) {
      if (!hasTriangles(primitive)) {
        warnings.add('Points and lines are not shown. An export keeps them.');
        continue;
      }
      const triangles = triangleCount(json, primitive) * instances;
      if (triangles === 0) continue;
      yield { node: index, primitive, morphWeights, instanceCount: instances, triangles };
    }
  }
}

function* transformsOf(
  reader: AccessorReader,
  scene: Scene,
  index: number,
  primitive: DecodedPrimitive,
): Generator<VertexTransform> {
  const node = itemOf(reader.asset.json.nodes, index, 'node');
  const skinning =
    node.skin !== undefined && skinTransform(primitive, jointMatrices(reader, scene, node.skin));
  // The joints alone place a skinned mesh, and its node's transform is ignored.
  if (skinning) return yield skinning;
  for (const { elements } of instanceMatrices(reader, node, scene.worldMatrices[index])) {
    yield () => elements;
  }
}

export async function decodeDraws(
  asset: Asset,
  decoders: Decoders,
  warnings: Set<string>,
  onProgress: OnProgress,
): Promise<Draw[]> {
  const { json } = asset;
  const scene = walkScene(json, warnings);
  const plan = [...planDraws(json, scene, warnings)];
  const total = plan.reduce((sum, { triangles }) => sum + triangles, 0);
  checkTriangleCount(total);

  const needsDraco = plan.some(({ primitive }) => primitive.extensions?.KHR_draco_mesh_compression);
  const [draco, meshopt] = await Promise.all([
    needsDraco ? decoders.draco() : undefined,
    json.bufferViews?.some(meshoptStreamOf) ? decoders.meshopt() : undefined,
  ]);
  const reader = new AccessorReader(asset, meshopt);
  const decoded = new Map<Primitive, DecodedPrimitive>();
  const advance = progressCounter(onProgress, total);
  const draws = plan.map(({ node, primitive: stored, triangles, ...rest }): Draw => {
    const primitive = decoded.get(stored) ?? new DecodedPrimitive(stored, reader, draco);
    decoded.set(stored, primitive);
    advance(triangles);
    return { ...rest, primitive, transforms: () => transformsOf(reader, scene, node, primitive) };
  });
  // Draco data can hold more triangles than its accessors say.
  checkTriangleCount(triangleCountOf(draws));
  return draws.filter(({ primitive }) => primitive.vertexCount > 0);
}
