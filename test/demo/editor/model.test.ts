import { readFileSync } from 'node:fs';
import { fill } from 'texpatch/reference';
import { expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import {
  buildModel,
  dracoModel,
  gltfWithFiles,
  ktx2Model,
  meshoptModel,
  riggedModel,
  splitGlb,
} from '../gltf/fixtures.ts';
import { errorsOf } from '../gltf/node.ts';
import { file, imageOf, pngOf, texelOf } from './editor.ts';
import { glbOf } from './formats.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const [GREY, GREEN, RED] = [
  [120, 120, 120, 255],
  [0, 255, 0, 255],
  [255, 0, 0, 255],
];

/** Two panels that meet on the model, a little right of its middle, and lie apart on the texture. */
const PANELS = [
  { left: -1, right: 0.25, u: [0, 0.3125], image: 0 },
  { left: 0.25, right: 1, u: [0.8125, 1], image: 0 },
];

/** The images of an exported model's material, by their slots. */
function mapsOf(bytes, index = 0) {
  const { json, image } = splitGlb(bytes);
  const { pbrMetallicRoughness: pbr = {}, ...material } = json.materials[index];
  const read = (slot) => slot && imageOf(image(json.textures[slot.index].source));
  return {
    ...pbr,
    ...material,
    color: read(pbr.baseColorTexture),
    packed: read(pbr.metallicRoughnessTexture),
    normal: read(material.normalTexture),
    emissive: read(material.emissiveTexture),
  };
}

const colourMap = async () => mapsOf((await editor.download()).bytes).color;

/** The columns of the panels' map that have any paint. */
const paintedColumns = (map, among) =>
  among.filter((x) =>
    Array.from({ length: map.height }).some((_, y) => texelOf(map, x, y)[0] !== GREY[0]),
  );

let [x, y] = [];

test('a decal on a seam is previewed, and lands whole, upright and only there', async () => {
  [x, y] = await editor.openModel(
    file('panels.glb', glbOf(PANELS, [pngOf(solid(260, 130, GREY))])),
  );
  // Green above, red below.
  const sticker = solid(40, 40, RED);
  sticker.data.set(solid(40, 20, GREEN).data);
  await editor.addStamp(file('sticker.png', pngOf(sticker)));
  await editor.page.mouse.click(x + 10, y);
  await editor.control('Move the decal');
  const seen = await editor.seen('Model');
  const [red, green] = texelOf(seen, (seen.width >> 1) - 5, (seen.height >> 1) - 14);
  expect(green - red).toBeGreaterThan(100);
  await editor.click('Place');
  const map = await colourMap();
  expect([76, 215].flatMap((column) => [55, 77].map((row) => texelOf(map, column, row)))).toEqual([
    GREEN,
    RED,
    GREEN,
    RED,
  ]);
  expect(paintedColumns(map, [20, 40, 95, 130, 200, 250])).toEqual([]);
});

test('a stamp that is dragged off the model is cancelled', async () => {
  await editor.click('Handles', 'checkbox');
  await editor.dragOver([
    [x, y],
    [x - 170, y],
  ]);
  await editor.drawn();
  expect(await editor.text('#history')).toContain('1 step');
});

test('a stroke crosses a seam, and Restore takes back only what lies under it', async () => {
  await editor.click('Revert');
  await editor.click('Brush');
  await editor.set({ Size: 8, Hardness: 100 });
  await editor.dragOver([
    [x - 40, y],
    [x + 10, y],
    [x + 55, y],
  ]);
  const columns = [50, 60, 70, 80, 95, 130, 200, 212, 220];
  expect(paintedColumns(await colourMap(), columns)).toEqual([50, 60, 70, 80, 212, 220]);
  await editor.click('Restore');
  await editor.set({ Size: 24, Hardness: 100 });
  await editor.dragOver([
    [x + 10, y],
    [x + 55, y],
  ]);
  expect(paintedColumns(await colourMap(), columns)).toEqual([50, 60]);
});

test('the eraser removes paint and makes no hole, on a layer and on the background', async () => {
  for (const layer of ['Paint', 'Background']) {
    await editor.click(layer);
    await editor.click('Brush');
    await editor.page.mouse.click(x, y);
    await editor.click('Eraser');
    await editor.set({ Size: 300, Hardness: 100 });
    await editor.page.mouse.click(x, y);
  }
  assertTexels((await colourMap()).data, solid(260, 130, GREY));
});

test('symmetry mirrors a dab on the model, and an island bounds a fill', async () => {
  await editor.click('Paint');
  await editor.click('Brush');
  await editor.unfold('Symmetry');
  await editor.choose('Mirror', 'x');
  await editor.page.mouse.click(x - 40, y);
  await editor.choose('Mirror', 'none');
  const columns = Array.from({ length: 260 }, (_, i) => i);
  const dabs = paintedColumns(await colourMap(), columns);
  // The model's middle is at 65 on the left panel, and at 195 as the right one goes.
  const middleOf = (part) => (part[0] + part.at(-1)) / 2;
  const [left, right] = [dabs.filter((it) => it < 130), dabs.filter((it) => it > 130)];
  expect(Math.abs(65 - middleOf(left) - (middleOf(right) - 195))).toBeLessThan(2);

  await editor.click('Revert');
  await editor.click('UV layout', 'checkbox');
  await editor.until(
    () => document.querySelector('.wires')?.getAttribute('d').match(/Z/g)?.length === 2,
  );
  await editor.click('Select');
  await editor.page.mouse.click(x + 50, y);
  await editor.page.waitForSelector('#selection');
  await editor.click('Fill');
  await editor.click('Fill the selection');
  expect(paintedColumns(await colourMap(), [0, 80, 130, 200, 212, 259])).toEqual([212, 259]);
});

test('a drag beside the model turns it, and the keyboard alone paints on it', async () => {
  await editor.keys('Control+d');
  await editor.click('Revert');
  const before = await editor.seen('Model');
  await editor.dragOver([
    [x - 170, y],
    [x - 150, y],
  ]);
  const after = await editor.seen('Model');
  expect(after.data.filter((it, i) => Math.abs(it - before.data[i]) > 40).length).toBeGreaterThan(
    2000,
  );
  await editor.page.focus('[aria-label=Model]');
  for (const key of ['b', '=', 'Enter', 'ArrowLeft', 'Enter']) await editor.keys(key);
  expect(paintedColumns(await colourMap(), [20, 65, 230])).toEqual([65]);
});

test('one stroke writes every map of two materials, and the GLB changes in nothing else', async () => {
  const original = riggedModel();
  [x, y] = await editor.openModel(file('rigged.glb', original));
  await editor.dismiss('Not all of rigged.glb');
  expect((await editor.download()).bytes.equals(original)).toBe(true);
  await editor.click('Brush');
  for (const name of [
    'Rough: write roughness',
    'Metal: write metalness',
    'Normal: write normal',
    'Emit: write emission',
  ])
    await editor.click(name);
  await editor.set({
    Size: 40,
    Colour: '0f0',
    Roughness: 20,
    Metalness: 80,
    Emission: '123456',
    Relief: 100,
  });
  await editor.dragOver([
    [x - 50, y],
    [x + 50, y],
  ]);
  await editor.shows('#history', '1 step');
  const { name, bytes } = await editor.download();
  expect([name, await errorsOf(bytes)]).toEqual(['rigged.glb', await errorsOf(original)]);
  const [before, after] = [original, bytes].map((it) => splitGlb(it).json);
  for (const key of ['skins', 'animations', 'nodes', 'meshes', 'extensions', 'extensionsUsed'])
    expect(after[key], key).toEqual(before[key]);

  const [body, trim] = [mapsOf(bytes, 0), mapsOf(bytes, 1)];
  const at = (map, u, v = 0.5) =>
    texelOf(map, Math.floor(u * map.width), Math.floor(v * map.height));
  for (const [maps, u] of [
    [body, 0.8],
    [trim, 0.2],
  ]) {
    // Red is occlusion.
    expect([maps.color, maps.packed, maps.emissive].map((it) => at(it, u))).toEqual([
      GREEN,
      [255, 51, 204, 255],
      [18, 52, 86, 255],
    ]);
    expect(maps.normal.data.some((it, i) => i % 4 === 0 && it !== 128)).toBe(true);
    expect(maps.emissiveFactor).toEqual([1, 1, 1]);
  }
  // The factors of a missing map move into it, so the rest looks as it did.
  expect([at(trim.packed, 0.9, 0.02), trim.roughnessFactor ?? 1, trim.metallicFactor ?? 1]).toEqual(
    [[255, 128, 0, 255], 1, 1],
  );

  await editor.choose('Shown map', 'roughness');
  const shown = await editor.seen('Model');
  expect(texelOf(shown, (shown.width >> 1) - 20, shown.height >> 1)).toEqual([51, 51, 51, 255]);
  expect(at(imageOf((await editor.exportAs('png')).bytes), 0.8)).toEqual([51, 51, 51, 255]);

  await editor.saved();
  await editor.reload();
  expect((await editor.download()).bytes.equals(bytes)).toBe(true);
});

test("an embossed stamp is raised, whichever way the file's tangents point", async () => {
  const square = solid(32, 32, [0, 0, 0, 0]);
  fill(square, GREY, { x: 4, y: 4, width: 24, height: 24 });
  await editor.addStamp(file('square.png', pngOf(square)));
  await editor.click('Normal: write normal');
  await editor.set({ Scale: 400, Relief: 100 });
  for (const sign of [1, -1]) {
    const glb = buildModel((b) => {
      const TANGENT = b.accessor(Array(4).fill([1, 0, 0, sign]).flat(), 4);
      b.show([b.quad({ attributes: { TANGENT } })]);
    });
    await editor.page.mouse.click(...(await editor.openModel(file(`tangents ${sign}.glb`, glb))));
    await editor.keys('Enter');
    await editor.shows('#history', '1 step');
    const { normal } = mapsOf((await editor.download()).bytes);
    const greens = Array.from({ length: 256 }, (_, row) => texelOf(normal, 256, row)[1] - 128);
    // The square's upper edge slopes up the model, which is where the bitangent points if its sign is 1.
    expect(sign * greens.reduce((a, b) => a + b)).toBeGreaterThan(200);
  }
  await editor.click('Normal: write normal');
});

test('Draco, meshopt, KTX2 and a .gltf with its files open, take paint and export', async () => {
  const loose = Object.entries(gltfWithFiles()).map(([path, bytes]) =>
    file(path.split('/').at(-1), bytes),
  );
  await editor.click('3D view', 'checkbox');
  for (const paths of [
    [file('draco.glb', await dracoModel())],
    [file('meshopt.glb', await meshoptModel())],
    [file('ktx2.glb', ktx2Model())],
    loose.toSorted((a, b) => b.endsWith('.gltf') - a.endsWith('.gltf')),
  ]) {
    await editor.replace(async () => {
      await editor.pick('Open', ...paths);
      await editor.click('512');
    });
    await editor.shows('#name', paths[0].split('/').at(-1));
    await editor.click('Add a fill layer');
    const { bytes } = await editor.download();
    const known = paths.length > 1 ? [] : await errorsOf(readFileSync(paths[0]));
    expect([await errorsOf(bytes), texelOf(mapsOf(bytes).color, 1, 1)]).toEqual([
      known,
      [230, 71, 41, 255],
    ]);
  }
});

test('a model that cannot be opened says why, and the work stays', async () => {
  const name = await editor.text('#name');
  for (const [bytes, cause, asks] of [
    [glbOf([{ left: 0, right: 1 }], []), 'no UV coordinates'],
    [glbOf(PANELS, [], { images: [{ uri: 'fur.png' }] }), 'fur.png'],
    [glbOf(PANELS, [pngOf(noise(8, 8))]).subarray(0, 600), 'cut short'],
    [glbOf(PANELS, [pngOf(noise(8, 8)).subarray(0, 80)]), 'image 0', true],
    ['version https://git-lfs.github.com/spec/v1\n', 'Git LFS pointer'],
  ]) {
    await editor.pick('Open', file('bad.glb', bytes));
    if (asks) await editor.click('512');
    expect(await editor.notice('bad.glb could not be opened')).toContain(cause);
  }
  expect(await editor.text('#name')).toBe(name);
});
