import { expect, test } from 'vitest';
import { random } from '../../support/images.ts';
import {
  buildModel,
  dracoModel,
  joinGlb,
  ModelBuilder,
  meshoptModel,
  riggedModel,
  solidPng,
  splitGlb,
} from './fixtures.ts';
import { FIXTURES, read, write } from './node.ts';

const changed = (change, glb = riggedModel()) => {
  const { json, binary, slice } = splitGlb(glb);
  change(json, slice);
  return joinGlb(json, binary);
};
const primitiveOf = (json) => json.meshes[0].primitives[0];
const positionsOf = (json) => json.accessors[primitiveOf(json).attributes.POSITION];

const instanced = (count) =>
  buildModel((b) => {
    const SCALE = b.add('accessors', { componentType: 5126, type: 'VEC3', count });
    b.show([b.quad()], { extensions: { EXT_mesh_gpu_instancing: { attributes: { SCALE } } } });
  });

test.each([
  ['not a .glb', () => solidPng([0, 0, 0, 0])],
  ['cut short within its header', () => riggedModel().subarray(0, 6)],
  ['cut short: it has 900 of its', () => riggedModel().subarray(0, 900)],
  ['glTF version 1.', () => riggedModel().fill(1, 4, 5)],
  ['a chunk runs past the end', () => riggedModel().fill(9, 12, 16)],
  ['JSON is cut short or malformed', () => joinGlb('{"asset":')],
  ['does not say which version', () => joinGlb('null')],
  ['/nodes/0/scale is wrong', () => changed((it) => Object.assign(it.nodes[0], { scale: 2 }))],
  [
    'node 1 is its own ancestor',
    () => changed((it) => Object.assign(it.nodes[0], { children: [1] })),
  ],
  ['refers to material 7', () => changed((it) => Object.assign(primitiveOf(it), { material: 7 }))],
  ['past the end of its buffer view', () => changed((it) => positionsOf(it).count++)],
  ['uses vertex 3 of only 3', () => changed((it) => positionsOf(it).count--)],
  ['uses joint 1 of only 1', () => changed((it) => it.skins[0].joints.pop())],
  ['another file: a.bin', () => changed((it) => Object.assign(it.buffers[0], { uri: 'a.bin' }))],
  [
    'not a finite number',
    () => changed((it, slice) => slice(it.bufferViews[positionsOf(it).bufferView]).fill(255)),
  ],
  [
    'Draco data of buffer view',
    async () =>
      changed(
        (it, slice) => {
          const { bufferView } = primitiveOf(it).extensions.KHR_draco_mesh_compression;
          slice(it.bufferViews[bufferView]).fill(7, 8);
        },
        await dracoModel(),
      ),
  ],
  [
    'meshopt data of buffer view',
    async () =>
      changed(
        (it, slice) => {
          slice(it.bufferViews[positionsOf(it).bufferView].extensions.EXT_meshopt_compression).fill(
            7,
          );
        },
        await meshoptModel(),
      ),
  ],
  [
    'cannot be decoded without ACME_squeeze',
    () =>
      buildModel((b) => {
        b.use('ACME_squeeze', { required: true });
        delete positionsOf(b.json).bufferView;
      }, ModelBuilder.from(riggedModel())),
  ],
  [
    'The model has no UV coordinates. Unwrap it first.',
    () => buildModel((b) => b.show([b.quad({ uvs: false })])),
  ],
  ['has 8,388,610 triangles, and at most 8,388,608', () => instanced(2 ** 22 + 1)],
])('a refusal says "%s"', async (words, build) => {
  await expect(read(await build())).rejects.toThrow(words);
});

/** Reading and writing must succeed, or fail with a message of their own. */
async function expectOwnError(glb, damage) {
  const image = solidPng([1, 2, 3, 255], 1);
  const edits = ['color', 'emissive'].map((slot) => ({ materials: [0], slot, image }));
  for (const job of [() => read(glb), () => write(glb, edits)]) {
    const error = await job().then(
      () => undefined,
      (error) => error,
    );
    if (error)
      expect(`${error.name}: ${error.message}`, damage).toMatch(/^Error: The (model|\.glb|file)/);
  }
}

function* placesIn(value, path = '') {
  for (const [key, child] of Object.entries(value)) {
    yield [value, key, `${path}/${key}`];
    if (typeof child === 'object') yield* placesIn(child, `${path}/${key}`);
  }
}

test.each(FIXTURES.slice(0, 4))(
  'no damage to the %s model gives an obscure error',
  async (_, build) => {
    const { json, binary } = splitGlb(await build());
    const next = random(1);
    const wrong = [undefined, null, 'constructor', -1, 0, 1, 3, 1e9, [], {}];
    for (const [parent, key, path] of [...placesIn(json)]) {
      const right = parent[key];
      parent[key] = wrong[Math.floor(next() * wrong.length)];
      await expectOwnError(joinGlb(json, binary), `${path} = ${JSON.stringify(parent[key])}`);
      parent[key] = right;
    }
    for (let at = 0; at < binary.length; at += 11) {
      await expectOwnError(joinGlb(json, Buffer.from(binary).fill(255, at, at + 1)), `byte ${at}`);
    }
  },
);
