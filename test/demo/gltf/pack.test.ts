import { expect, test } from 'vitest';
import { gltfWithFiles, joinGlb, riggedModel, solidPng, splitGlb } from './fixtures.ts';
import { bytesOf, errorsOf, FIXTURES, pack, read } from './node.ts';

/** The .gltf fixture's files after `change` has had their JSON. */
function filesWith(change) {
  const files = gltfWithFiles();
  const json = JSON.parse(files['model.gltf']);
  change(json, files);
  return { ...files, 'model.gltf': JSON.stringify(json) };
}

const renamed = (files, rename) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [rename(path), bytes]));
const flat = (files) => renamed(files, (path) => path.split('/').at(-1));
const eachUri = (change) =>
  filesWith((json, files) => {
    for (const it of [...json.images, ...json.buffers]) it.uri = change(decodeURI(it.uri), files);
  });
const encoded = (encode) => ({
  ...gltfWithFiles(),
  'model.gltf': encode(`\ufeff\r\n${gltfWithFiles()['model.gltf']}`),
});

async function contentsOf(glb) {
  const { sets } = await read(glb);
  const images = sets.flatMap(({ slots }) => Object.values(slots).flatMap((it) => it.image ?? []));
  return { sets, files: await Promise.all(images.map(({ data }) => bytesOf(data))) };
}

test.each(FIXTURES)('the %s model as a .gltf becomes a valid GLB', async (_, build) => {
  const glb = await build();
  const { name, data } = await pack(gltfWithFiles(glb));
  expect(name).toBe('model.gltf');
  expect(await errorsOf(data)).toEqual(await errorsOf(glb));
  expect(await contentsOf(data)).toEqual(await contentsOf(glb));
  const rest = (it) => ({ ...splitGlb(it).json, buffers: 0, bufferViews: 0, images: 0 });
  expect(JSON.stringify(rest(data))).toBe(JSON.stringify(rest(glb)));
});

test.each([
  ['no folders', () => flat(gltfWithFiles())],
  ['a folder around it all', () => renamed(gltfWithFiles(), (path) => `export/${path}`)],
  ['names in capitals', () => renamed(gltfWithFiles(), (path) => path.toUpperCase())],
  ['a misleading name', () => renamed(gltfWithFiles(), (path) => path.replace('gltf', 'txt'))],
  ['other JSON before it', () => ({ 'notes.json': '{"by": "me"}', ...gltfWithFiles() })],
  ['a byte order mark', () => encoded((text) => Buffer.from(text))],
  ['UTF-16', () => encoded((text) => Buffer.from(text, 'utf16le'))],
  ['backslashes', () => eachUri((uri) => `.\\${uri.replace('/', '\\')}`)],
  ['absolute paths', () => eachUri((uri) => `C:\\Users\\me\\${uri}`)],
  [
    'a bare percent sign',
    () =>
      renamed(
        eachUri((uri) => uri.replace('map', '5%')),
        (it) => it.replace('map', '5%'),
      ),
  ],
  [
    'decomposed accents',
    () =>
      renamed(
        eachUri((uri) => encodeURI(uri.replace('map', '\xe9'))),
        (it) => it.replace('map', 'e\u0301'),
      ),
  ],
  ['data URIs', () => eachUri((uri, files) => `data:;base64,${files[uri].toString('base64')}`)],
  [
    'two buffers',
    () =>
      filesWith((json, files) => {
        json.buffers.unshift({ uri: 'odd.bin', byteLength: 7 });
        files['odd.bin'] = 'unknown';
        for (const view of json.bufferViews) view.buffer = 1;
        Object.assign(json.bufferViews.at(-1), { buffer: 0, byteOffset: 0 });
      }),
  ],
  [
    'a .glb in its place',
    () => {
      const { 'model.gltf': text, ...files } = gltfWithFiles();
      const json = JSON.parse(text);
      delete json.buffers[0].uri;
      return { ...files, 'model.glb': joinGlb(json, files['model data.bin']) };
    },
  ],
])('a .gltf opens with %s', async (_, build) => {
  const { data } = await pack(build());
  expect(await errorsOf(data)).toEqual([]);
  expect(await contentsOf(data)).toEqual(await contentsOf(riggedModel()));
});

test('a self-contained .glb keeps its bytes, and other files hold no model', async () => {
  const others = { 'a.glb': solidPng([0, 0, 0, 0]), 'b.json': '{"a": 1}', empty: '' };
  expect(await pack(others)).toBeUndefined();
  expect(await pack({ ...others, 'c.png': riggedModel() })).toEqual({
    name: 'c.png',
    data: riggedModel(),
  });
});

test('files of one name are told apart by their folders, and never guessed', async () => {
  const files = filesWith((json, files) => {
    for (const i of [0, 1]) {
      json.images[i].uri = `${i}/map.png`;
      files[`${i}/map.png`] = files[`textures/map ${i}.png`];
    }
  });
  expect(await contentsOf((await pack(files)).data)).toEqual(await contentsOf(riggedModel()));
  await expect(pack(flat(files))).rejects.toThrow(
    '0/map.png and 1/map.png, which have the same name',
  );
  delete files['1/map.png'];
  await expect(pack(files)).rejects.toThrow('another file: 1/map.png.');
});

test.each([
  [
    'files: model data.bin, textures/map 0.png, textures/map 1.png, textures/map 2.png, textures/map 3.png.',
    () => ({ 'model.gltf': gltfWithFiles()['model.gltf'] }),
  ],
  ['model data.bin is cut short', () => ({ ...gltfWithFiles(), 'model data.bin': 'abc' })],
  ['is empty', () => ({ ...gltfWithFiles(), 'textures/map 0.png': '' })],
  ['JSON is cut short', () => ({ 'a.gltf': gltfWithFiles()['model.gltf'].subarray(0, 200) })],
  ['glTF version 1.0', () => ({ 'a.gltf': '{"asset": {"version": "1.0"}, "nodes": {}}' })],
  ['not valid Base64', () => eachUri(() => 'data:;base64,*')],
])('a refusal says "%s"', async (words, build) => {
  await expect(pack(build())).rejects.toThrow(words);
});
