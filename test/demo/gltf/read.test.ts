import { describe, expect, test } from 'vitest';
import { transcodeKtx2 } from '../../../demo/editor/gltf/ktx2.ts';
import { readGlb } from '../../../demo/editor/gltf/read.ts';
import {
  buildModel,
  dracoModel,
  KTX2_QUARTERS,
  ktx2Image,
  ktx2Model,
  meshoptModel,
  riggedModel,
  solidPng,
  sphereModel,
  UNKNOWN_EXTENSION,
} from './fixtures.ts';
import { bytesOf, decoders, read } from './node.ts';

const RED = solidPng([255, 0, 0, 255]);
const readBuilt = (fill) => read(buildModel(fill));
const firstSet = async (fill) => (await readBuilt(fill)).sets[0];
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

/** Positive for each triangle that is counter-clockwise as seen from +Z. */
const windings = ({ positions: p, indices }) =>
  Array.from({ length: indices.length / 3 }, (_, i) => {
    const [a, b, c] = [...indices.subarray(i * 3, i * 3 + 3)].map((vertex) => vertex * 3);
    return (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
  });

describe('geometry', () => {
  test.each([
    ['plain', riggedModel],
    ['Draco', dracoModel],
    ['meshopt', meshoptModel],
  ])('a %s model gives a set for each material', async (_, build) => {
    const { sets, others, warnings } = await read(await build());
    expect(sets.map(({ name, materials }) => [name, materials])).toEqual([
      ['Body', [0]],
      ['Trim', [1]],
    ]);
    for (const [i, set] of sets.entries()) {
      expect(windings(set)).toEqual(near([1, 1], 2));
      for (let v = 0; v < 4; v++) {
        const [s, t] = set.slots.color.uvs.subarray(v * 2);
        expect([...set.positions.subarray(v * 3, v * 3 + 3)]).toEqual(
          near([s + i - 1, 1 - t, 0], 2),
        );
        expect([...set.normals.subarray(v * 3, v * 3 + 3)]).toEqual(near([0, 0, 1], 1));
      }
    }
    expect(others).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining(UNKNOWN_EXTENSION)]);
  });

  test('a plain model loads no decoder, and reports rising progress', async () => {
    const reports = [];
    await readGlb(new Blob([riggedModel()]), {}, (done) => reports.push(done));
    expect(reports.length).toBeGreaterThan(3);
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toBe(1);
  });

  test.each([
    [[-1, 1, 1], 1],
    [[1, 1, -1], -1],
    [[-1, -1, 1], 1],
  ])('under the scale %j, triangles turn with their normals', async (scale, z) => {
    for (const normals of [true, false]) {
      const set = await firstSet((b) => b.show([b.quad({ normals })], { scale }));
      expect(windings(set)).toEqual([z, z]);
      expect([...set.normals.subarray(0, 3)]).toEqual(near([0, 0, z]));
    }
  });

  test('normals stay perpendicular under an uneven scale', async () => {
    const set = await firstSet((b) => {
      const NORMAL = b.accessor(Array(4).fill([0.6, 0.8, 0]).flat(), 3);
      b.show([b.quad({ attributes: { NORMAL } })], { scale: [3, 4, 1] });
    });
    expect([...set.normals.subarray(0, 3)]).toEqual(near([Math.SQRT1_2, Math.SQRT1_2, 0]));
  });

  test('strips and fans become triangles, and lines are left out', async () => {
    const { sets, warnings } = await readBuilt((b) => {
      const indices = b.accessor(Uint8Array.of(0, 1, 3, 2), 1);
      b.show([
        b.quad({ mode: 5, indices }),
        b.quad({ mode: 6, indices: undefined }),
        b.quad({ mode: 1 }),
      ]);
    });
    expect(windings(sets[0])).toEqual([1, 1, 1, 1]);
    expect(warnings).toEqual([expect.stringContaining('lines')]);
  });

  test("a sparse morph target applies by the node's weight before the mesh's", async () => {
    const set = await firstSet((b) => {
      const sparse = {
        count: 1,
        indices: { bufferView: b.view(Uint8Array.of(2)), componentType: 5121 },
        values: { bufferView: b.view(Float32Array.of(0, 0, 4)) },
      };
      const POSITION = b.add('accessors', { componentType: 5126, count: 4, type: 'VEC3', sparse });
      b.show([b.quad({ targets: [{ POSITION }] })]);
      b.json.meshes[0].weights = [0.5];
      b.json.scenes[0].nodes.push(b.add('nodes', { mesh: 0, weights: [0.25] }));
    });
    expect([...set.positions.filter((_, i) => i % 3 === 2)]).toEqual([0, 0, 2, 0, 0, 0, 1, 0]);
  });

  test('quantised, interleaved attributes are decoded, and colours become RGBA', async () => {
    const set = await firstSet((b) => {
      const data = Int16Array.of(-32768, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9, 0, 0, 0, 9);
      const POSITION = b.add('accessors', {
        bufferView: b.view(data, { byteStride: 8 }),
        ...{ componentType: 5122, normalized: true, count: 4, type: 'VEC3' },
      });
      const COLOR_0 = b.accessor(new Uint8Array(12).fill(51), 3, { normalized: true });
      b.show([b.quad({ attributes: { POSITION, COLOR_0 } }), b.quad()]);
    });
    expect([...set.positions.subarray(0, 9)]).toEqual([-1, 0, 0, 1, 0, 0, 0, 1, 0]);
    expect([...set.colors.subarray(12, 20)]).toEqual(near([0.2, 0.2, 0.2, 1, 1, 1, 1, 1]));
  });

  test('instances are placed within their node', async () => {
    const set = await firstSet((b) => {
      const attributes = {
        TRANSLATION: b.accessor([0, 0, 0, 5, 0, 0], 3),
        SCALE: b.accessor([1, 1, 1, -1, 1, 1], 3),
      };
      b.show([b.quad()], {
        scale: [2, 2, 2],
        extensions: { EXT_mesh_gpu_instancing: { attributes } },
      });
    });
    expect([...set.positions.filter((_, i) => i % 3 === 0)]).toEqual([0, 2, 2, 0, 10, 8, 8, 10]);
    expect(windings(set)).toEqual([4, 4, 4, 4]);
    expect(set.slots.color.uvs).toHaveLength(16);
  });

  test('only used vertices of visible nodes of the default scene are kept', async () => {
    const set = await firstSet((b) => {
      b.show([b.quad({ indices: b.accessor(Uint8Array.of(1, 2, 3), 1) })]);
      b.show([b.quad()], { extensions: { KHR_node_visibility: { visible: false } } });
      b.json.scenes.unshift({ nodes: [b.add('nodes', { mesh: 1 })] });
      b.json.scene = 1;
    });
    expect([...set.positions]).toEqual([1, 0, 0, 1, 1, 0, 0, 1, 0]);
    expect([...set.indices]).toEqual([0, 1, 2]);
  });

  test('a chain of 50,000 nodes does not overflow the stack', async () => {
    const set = await firstSet((b) => {
      let top = b.show([b.quad()]);
      for (let i = 0; i < 50_000; i++)
        top = b.add('nodes', { children: [top], translation: [1, 0, 0] });
      b.json.scenes[0].nodes = [top];
    });
    expect(set.positions[0]).toBe(50_000);
  });

  test.each([999, 20_000])('a sphere has %i triangles', async (count) => {
    expect((await read(sphereModel(count))).sets[0].indices).toHaveLength(count * 3);
  });
});

describe('materials', () => {
  test('equal ones share a set, names are unique, and what has no UVs stands apart', async () => {
    const { sets, others } = await readBuilt((b) => {
      const tinted = (name, red) => ({
        name,
        pbrMetallicRoughness: { baseColorFactor: [red, 0, 0, 1] },
      });
      b.json.materials = [tinted('A', 0), tinted('B', 0), tinted('C', 0.5), tinted('C', 1)];
      b.json.materials[1].doubleSided = true;
      b.add('materials', { alphaMode: 'MASK', alphaCutoff: 0.25 });
      b.show([b.quad(), ...[4, 3, 2, 1, 0].map((material) => b.quad({ material }))]);
      b.show([b.quad({ material: 2, uvs: false }), b.quad({ material: 2, uvs: false })]);
    });
    expect(sets).toMatchObject([
      { name: 'A, B', materials: [0, 1], doubleSided: true, indices: { length: 12 } },
      { name: 'C', materials: [2], doubleSided: false },
      { name: 'C (2)', materials: [3] },
      { name: 'Material 5', alphaMode: 'MASK', alphaCutoff: 0.25 },
      { name: 'Material 6', materials: [-1], alphaMode: 'OPAQUE', emissiveStrength: 1 },
    ]);
    expect(others).toMatchObject([{ color: [0.5, 0, 0, 1], indices: { length: 12 } }]);
  });

  test('slots have their own UVs, and an empty one has those of the first with an image', async () => {
    const { slots } = await firstSet((b) => {
      const sampler = b.add('samplers', { wrapS: 33071, wrapT: 33648 });
      const KHR_texture_transform = {
        offset: [1, 2],
        rotation: Math.PI / 2,
        scale: [2, 3],
        texCoord: 1,
      };
      b.add('materials', {
        normalTexture: {
          ...b.texture(RED, { sampler }),
          scale: 2,
          extensions: { KHR_texture_transform },
        },
        pbrMetallicRoughness: { metallicRoughnessTexture: b.texture(RED), roughnessFactor: 0.25 },
        emissiveTexture: { ...b.texture(RED), texCoord: 2 },
      });
      const quad = b.quad({
        material: 0,
        attributes: { TEXCOORD_1: b.accessor([1, 0, 0, 1, 0, 0, 0, 0], 2) },
      });
      quad.attributes.TEXCOORD_2 = quad.attributes.TEXCOORD_0;
      b.show([quad]);
    });
    expect([...slots.normal.uvs.subarray(0, 4)]).toEqual(near([1, 0, 4, 2]));
    expect(slots.color.uvs).toBe(slots.normal.uvs);
    expect(slots.emissive.uvs).toBe(slots.metallicRoughness.uvs);
    expect(slots.color.image).toBeUndefined();
    expect(slots).toMatchObject({
      color: { wrap: ['clamp', 'mirror'], factor: [1, 1, 1, 1] },
      normal: { factor: [2], image: { index: 0, type: 'image/png' } },
      metallicRoughness: { wrap: ['repeat', 'repeat'], factor: [0.25, 1] },
      emissive: { factor: [0, 0, 0] },
    });
    expect(await bytesOf(slots.normal.image.data)).toEqual(RED);
  });

  test.each([
    [false, 'image/ktx2'],
    [true, 'image/png'],
  ])('a KTX2 texture (fallback: %s) gives its %s', async (fallback, type) => {
    expect((await read(ktx2Model({ fallback }))).sets[1].slots.color.image.type).toBe(type);
  });

  test('what cannot be honoured becomes a warning', async () => {
    const { warnings } = await readBuilt((b) => {
      b.use('ACME_magic', { required: true });
      b.add('materials', {
        emissiveTexture: b.texture(Buffer.from('DDS ')),
        normalTexture: { ...b.texture(RED), texCoord: 1 },
        extensions: { KHR_materials_unlit: {}, KHR_materials_pbrSpecularGlossiness: {} },
      });
      const TEXCOORD_0 = b.accessor([Number.NaN, 0, 0, 0, 0, 0, 0, 0], 2);
      b.show([b.quad({ material: 0, attributes: { TEXCOORD_0 } })]);
    });
    const words = ['ACME_magic', 'cannot be read', 'glossiness', 'unlit', 'UV set 1', 'not finite'];
    expect(warnings).toEqual(words.map((it) => expect.stringContaining(it)));
  });
});

describe('KTX2', () => {
  const decode = (bytes) => transcodeKtx2(new Blob([bytes]), decoders, () => {});

  test.each(['uastc', 'etc1s'])('%s decodes to RGBA', async (encoding) => {
    const { width, height, data } = await decode(ktx2Image(encoding));
    expect([width, height, data.length]).toEqual([16, 8, 512]);
    const expected = (i) => KTX2_QUARTERS[((i >> 5) & 1) + 2 * (i >> 8)][i % 4];
    expect(Math.max(...[...data].map((it, i) => Math.abs(it - expected(i))))).toBeLessThan(12);
  });

  test('a damaged image, or another kind, is refused', async () => {
    await expect(decode(ktx2Image().subarray(0, 300))).rejects.toThrow('KTX2 image is damaged');
    await expect(decode(RED)).rejects.toThrow('not a KTX2 file');
  });
});
