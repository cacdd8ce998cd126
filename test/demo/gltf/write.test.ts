import { expect, test } from 'vitest';
import {
  buildModel,
  ktx2Image,
  ktx2Model,
  ModelBuilder,
  riggedModel,
  solidPng,
  splitGlb,
} from './fixtures.ts';
import { bytesOf, errorsOf, FIXTURES, read, SAMPLES, write } from './node.ts';

const OLD = solidPng([10, 20, 30, 255]);
const NEW = solidPng([200, 100, 50, 255], 4);
const FACTORS = {
  color: [1, 0.5, 0.25, 1],
  normal: [0.5],
  metallicRoughness: [0.25, 0.75],
  emissive: [1, 1, 0],
};

/** Exports with `NEW` in each `[materials, slot]`, and checks that the result is valid. */
async function exported(glb, ...edits) {
  const result = await write(
    glb,
    edits.map(([materials, slot]) => ({ materials, slot, image: NEW })),
  );
  expect(await errorsOf(result)).toEqual([]);
  return { ...splitGlb(result), glb: result };
}

const coloured = (baseColorTexture) => ({ pbrMetallicRoughness: { baseColorTexture } });

/** One quad for each of the materials that `materialsOf` gives. */
const withMaterials = (materialsOf) =>
  buildModel((b) => {
    b.json.materials = materialsOf(b);
    b.show(b.json.materials.map((_, material) => b.quad({ material })));
  });

test.each([...FIXTURES, ...SAMPLES])('%s: only the edited images change', async (_, build) => {
  const glb = await build();
  const { sets } = await read(glb);
  const edits = sets.flatMap(({ materials }, set) =>
    Object.entries(FACTORS).map(([slot, factor], i) => {
      const image = solidPng([set, i, 0, 255], 3 + set + i * 5);
      return { set, materials, slot, factor, image };
    }),
  );
  const result = await write(glb, edits);
  expect(await errorsOf(glb)).toEqual(expect.arrayContaining(await errorsOf(result)));

  const [before, after] = [splitGlb(glb), splitGlb(result)];
  const imageViews = before.json.images.map(({ bufferView }) => bufferView);
  for (const [i, view] of before.json.bufferViews.entries()) {
    if (imageViews.includes(i)) continue;
    const [old, moved] = [view, after.json.bufferViews[i]].map(
      (it) => it.extensions?.EXT_meshopt_compression ?? it,
    );
    expect(after.slice(moved).equals(before.slice(old)), `view ${i}`).toBe(true);
    expect({ ...moved, byteOffset: 0 }).toEqual({ ...old, byteOffset: 0 });
  }
  for (const key of [
    'asset',
    'nodes',
    'meshes',
    'accessors',
    'skins',
    'animations',
    'extensions',
  ]) {
    expect(after.json[key]).toEqual(before.json[key]);
  }
  const extensionsOf = ({ json }) => json.materials.map(({ extensions }) => extensions);
  expect(extensionsOf(after)).toEqual(extensionsOf(before));

  const reread = (await read(result)).sets;
  const same = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));
  for (const { set, slot, image, factor } of edits) {
    const [now, then] = [reread[set].slots[slot], sets[set].slots[slot]];
    expect(await bytesOf(now.image.data)).toEqual(image);
    expect([now.factor, now.wrap]).toEqual([factor, then.wrap]);
    expect(same(now.uvs, then.uvs) && same(reread[set].positions, sets[set].positions)).toBe(true);
  }
  expect((await write(glb, [])).equals(glb)).toBe(true);
});

test('an image that only the edited slot uses is replaced in place', async () => {
  const before = splitGlb(riggedModel());
  const { json, image, binary } = await exported(
    riggedModel(),
    [[0], 'color'],
    [[0], 'metallicRoughness'],
  );
  expect({ ...json, buffers: 0, bufferViews: 0 }).toEqual({
    ...before.json,
    buffers: 0,
    bufferViews: 0,
  });
  expect([0, 1, 2, 3].map(image)).toEqual([NEW, NEW, before.image(2), before.image(3)]);
  expect([0, 1].some((i) => binary.includes(before.image(i)))).toBe(false);
});

test.each([
  ['another material', (info) => [coloured(info), coloured(info)]],
  ['another slot', (info) => [{ ...coloured(info), emissiveTexture: info }]],
  ['occlusion', (info) => [{ ...coloured(info), occlusionTexture: info }]],
  [
    'a material extension',
    (info) => [{ ...coloured(info), extensions: { ACME_fur: { furTexture: info } } }],
  ],
  [
    'an extension that names the image',
    (info, json) => {
      json.extensions = { ACME_fur: { meta: { thumbnailImage: 0 } } };
      return [coloured(info)];
    },
  ],
])('%s keeps a shared image', async (_, materialsOf) => {
  const glb = withMaterials((b) => {
    b.use('ACME_fur');
    return materialsOf(b.texture(OLD, { sampler: b.add('samplers', { wrapS: 33071 }) }), b.json);
  });
  const { json, image } = await exported(glb, [[0], 'color']);
  expect([image(0), image(1)]).toEqual([OLD, NEW]);
  expect(json.textures).toEqual([0, 1].map((source) => ({ source, sampler: 0 })));
  const [first, ...rest] = splitGlb(glb).json.materials;
  expect(json.materials).toEqual([{ ...first, ...coloured({ index: 1 }) }, ...rest]);
});

test('a shared image leaves the file once all its users are edited', async () => {
  const glb = withMaterials((b) => Array(2).fill(coloured(b.texture(OLD))));
  const { binary } = await exported(glb, [[0], 'color'], [[1], 'color']);
  expect(binary.includes(OLD)).toBe(false);
});

test('an image that shares its buffer view leaves the other its bytes', async () => {
  const glb = withMaterials((b) => {
    const first = b.texture(OLD);
    const index = b.add('textures', { source: b.add('images', { ...b.json.images[0] }) });
    return [coloured(first), coloured({ index })];
  });
  const { image } = await exported(glb, [[0], 'color']);
  expect([image(0), image(1)]).toEqual([NEW, OLD]);
});

test.each([false, true])('a KTX2 texture (fallback: %s) becomes a plain one', async (fallback) => {
  const { json, image, binary } = await exported(ktx2Model({ fallback }), [[1], 'color']);
  expect(json.textures[3]).toEqual({ source: fallback ? 3 : 4 });
  expect(image(json.textures[3].source)).toEqual(NEW);
  expect(JSON.stringify(json)).not.toMatch(/basisu|ktx2|extensionsRequired/);
  expect(binary.includes(ktx2Image())).toBe(false);
});

test('an extension stays declared while another texture needs it', async () => {
  const glb = buildModel((b) => {
    b.json.materials[0].emissiveTexture = { index: 3 };
  }, ModelBuilder.from(ktx2Model()));
  const { json } = splitGlb(await write(glb, [{ materials: [1], slot: 'color', image: NEW }]));
  expect(json.extensionsRequired).toEqual(['KHR_texture_basisu']);
  expect(json.textures.slice(3)).toEqual([splitGlb(glb).json.textures[3], { source: 5 }]);
});

test('an empty slot is mapped as the slot whose UVs it was given', async () => {
  const extensions = { KHR_texture_transform: { scale: [2, 3] } };
  const glb = buildModel((b) => {
    b.use('KHR_texture_transform');
    const texture = b.texture(OLD, { sampler: b.add('samplers', { wrapT: 33648 }) });
    b.add('materials', { normalTexture: { ...texture, scale: 2, texCoord: 1, extensions } });
    const TEXCOORD_1 = b.accessor([0, 0, 0, 1, 1, 1, 1, 0], 2);
    b.show([b.quad({ material: 0, attributes: { TEXCOORD_1 } })]);
  });
  const { json } = await exported(glb, [[0], 'emissive']);
  expect(json.materials[0].emissiveTexture).toEqual({ index: 1, texCoord: 1, extensions });
  expect(json.textures[1]).toEqual({ source: 1, sampler: 0 });
});

test('primitives without UVs gain no texture', async () => {
  const glb = buildModel((b) => {
    b.add('materials', { name: 'Plain' });
    b.show(
      [undefined, 0].flatMap((material) => [true, false].map((uvs) => b.quad({ material, uvs }))),
    );
  });
  const { json } = await exported(glb, [[0, -1], 'color'], [[0, -1], 'normal']);
  const [mapped, bare, plainMapped, plain] = json.meshes[0].primitives.map(
    (it) => json.materials[it.material],
  );
  expect(mapped).toEqual({ ...coloured({ index: 0 }), normalTexture: { index: 1 } });
  expect(plainMapped).toEqual({ ...mapped, name: 'Plain' });
  expect([bare, plain]).toEqual([undefined, { name: 'Plain' }]);
});

test('data URIs are read, and an edited one leaves the JSON', async () => {
  const uri = `data:image/png;base64,${OLD.toString('base64')}`;
  const glb = withMaterials((b) =>
    [0, 1].map(() => coloured({ index: b.add('textures', { source: b.add('images', { uri }) }) })),
  );
  expect(await bytesOf((await read(glb)).sets[0].slots.color.image.data)).toEqual(OLD);
  const { json, image } = await exported(glb, [[0], 'color']);
  expect([image(0), json.images[0].uri, json.images[1]]).toEqual([NEW, undefined, { uri }]);
});

test.each([
  ['must be a PNG or a JPEG', { image: ktx2Image() }],
  ['must be 4 finite numbers', { factor: [1, 1, 1] }],
  ['material 2', { materials: [-1, 2] }],
])('a wrong edit is refused with "%s"', async (words, fields) => {
  const edit = { materials: [0], slot: 'color', image: NEW, ...fields };
  await expect(write(riggedModel(), [edit])).rejects.toThrow(words);
});
