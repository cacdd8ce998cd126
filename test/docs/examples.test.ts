// The manual's examples, beside the reference. Those of images.md and engines.md are with their tests.

import { readFileSync } from 'node:fs';
import * as texpatch from 'texpatch';
import * as images from 'texpatch/image';
import * as layers from 'texpatch/layers';
import * as layerFiles from 'texpatch/layers/files';
import * as meshes from 'texpatch/mesh';
import * as paged from 'texpatch/paged';
import * as paint from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import * as scene from 'texpatch/scene';
import * as sharing from 'texpatch/sync';
import * as sharedLayers from 'texpatch/sync/layers';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { noisePng } from '../image/png.ts';
import { useDawn } from '../support/dawn.ts';
import { examplesOf } from '../support/examples.ts';
import { assertTexels, noise, solid } from '../support/images.ts';
import { USAGE } from '../support/rig.ts';
import { runExample } from '../support/run-example.ts';
import { deliver, peerOf } from '../sync/peers.ts';

const test = await useDawn();
const { apply, applyMany, createImage, crop, fill, paintStrips } = reference;
const { file, image: stamp } = noisePng({ width: 8, height: 6 });
const decal = createImage(stamp);
const ENTRIES = {
  texpatch,
  'texpatch/image': images,
  'texpatch/layers': layers,
  'texpatch/layers/files': layerFiles,
  'texpatch/mesh': meshes,
  'texpatch/paged': paged,
  'texpatch/paint': paint,
  'texpatch/scene': scene,
  'texpatch/sync': sharing,
  'texpatch/sync/layers': sharedLayers,
};
const START = noise(64, 48);

function scopeOf({ patcher, device }) {
  const wall = patcher.createSurface(START);
  return { patcher, device, wall, decal: patcher.createSource(decal), doc: new Y.Doc() };
}

/** Each of a page's examples, in order, with what it must leave on `wall`. */
function testWalls(page, examples, ...drawings) {
  examples.forEach((example, i) => {
    test(`example ${i + 1} of ${page}`, async (rig) => {
      const scope = { ...scopeOf(rig), files: { 'scorch.png': file } };
      await runExample(example, ENTRIES, scope);
      const expected = crop(START);
      drawings[i](expected);
      assertTexels(await scope.wall.read(), expected);
    });
  });
}

test("the README's example", async ({ device }) => {
  const [example] = examplesOf('README.md');
  const [patcher, texels] = await runExample(
    example,
    ENTRIES,
    { device, image: decal },
    '[patcher, texels]',
  );
  patcher.destroy();
  const expected = createImage({ width: 256, height: 256 });
  fill(expected, [180, 90, 60, 255]);
  apply(expected, decal, { x: 100, y: 40, blend: 'over' });
  assertTexels(texels, expected);
});

const guide = examplesOf('docs/guide.md');
// The last needs a browser, where the range's test runs it as part of that page.
const shooting = guide.pop();
testWalls(
  'the guide',
  guide.slice(0, -4),
  (wall) => {
    apply(wall, decal, { x: 10, y: 4 });
    apply(wall, decal, { x: -2, y: 20, blend: 'threshold', threshold: 128 });
    apply(wall, wall, { x: 40, y: 30, from: { x: 8, y: 2, width: 12, height: 12 } });
  },
  (wall) =>
    applyMany(wall, decal, [4.5, 6, 12.25, 8, 20, 11.5], {
      blend: 'multiply',
      tint: [255, 160, 80, 255],
      opacity: Float32Array.of(0.2, 0.6, 1),
      scale: 1.5,
      filter: 'linear',
    }),
  (wall) => {
    apply(wall, decal, { x: 26.5, y: 17, rotation: 0.35, antialias: true, blend: 'over' });
    fill(
      wall,
      [0, 0, 80, 255],
      { x: 0, y: 40, width: 64, height: 8 },
      { blend: 'over', opacity: 0.5 },
    );
  },
  (wall) => {
    const from = { x: 0, y: 0, width: 4, height: 6 };
    apply(wall, decal, { x: 2, y: 2, from, tint: [255, 0, 0, 255], blend: 'over' });
    apply(wall, decal, {
      x: 7,
      y: 2,
      from: { ...from, x: 4 },
      tint: [0, 0, 255, 255],
      blend: 'over',
    });
  },
  (wall) => apply(wall, decal, { x: 9, y: 9, rotation: Math.PI / 2, normalFormat: 'gl' }),
  (wall) => {
    fill(wall, [0, 200, 0, 255], { x: 4, y: 4, width: 8, height: 20 }, { opacity: 128 / 255 });
    apply(wall, decal, { x: 42, y: 4, from: { x: 2, y: 0, width: 3, height: 6 } });
  },
  (wall) => apply(wall, decal, { x: 10, y: 4, blend: 'over' }),
  (wall) => apply(wall, decal, { x: 9, y: 7, blend: 'over' }),
  (wall) => apply(wall, decal, { x: 3, y: 3 }),
  (wall) => fill(wall, crop(wall, { x: 3, y: 3, width: 1, height: 1 }).data),
  (wall) => {
    for (let x = 0; x < wall.width; x++) {
      paintStrips(wall, [{ x, height: 12 + x / 2, source: decal, u: x / 16, shade: 0.75 }]);
    }
    paintStrips(wall, [{ x: 20, height: 30, source: decal, u: 0.5, offset: 4, blend: 'cutout' }]);
  },
);

test("the guide's paged surface has the decal on two pages", async (rig) => {
  const [map, pages] = await runExample(guide.at(-4), ENTRIES, scopeOf(rig), '[map, pages]');
  expect(pages.map(({ rect }) => rect.x)).toEqual([40448, 40960]);
  assertTexels(await map.read({ rect: { x: 40957, y: 100, width: 8, height: 6 } }), decal);
});

const [paintApp, terrainEditor, glyphAtlas] = guide.slice(-3);

function draw(surfaces, points, options) {
  const stroke = new reference.Stroke(surfaces, options);
  for (const [x, y, pressure] of points) stroke.to({ x, y, pressure });
  stroke.end();
}

test('each recipe of the guide is under 25 lines', () => {
  for (const recipe of guide.slice(-3))
    expect(recipe.trimEnd().split('\n').length).toBeLessThan(25);
});

test("the guide's paint app paints in its selection, as one step", async (rig) => {
  const scope = { ...scopeOf(rig), canvas: { setPointerCapture() {} } };
  const history = await runExample(paintApp, ENTRIES, scope, 'history');
  const points = [
    [2, 4, 0.3],
    [30, 30, 1],
    [60, 10, 0.6],
  ];
  const events = points.map(([offsetX, offsetY, pressure]) => ({
    offsetX,
    offsetY,
    pressure,
    pointerType: 'pen',
  }));
  scope.canvas.onpointerdown(events[0]);
  events.slice(1).forEach(scope.canvas.onpointermove);
  scope.canvas.onpointerup();
  scope.canvas.onpointermove(events[0]);

  const [expected, mask] = [crop(START), createImage({ width: 64, height: 48, format: 'r8unorm' })];
  fill(mask, [255], { x: 12, y: 8, width: 36, height: 28 });
  reference.blur(mask, { radius: 1.5 });
  draw(expected, points, { size: 14, hardness: 0.6, color: [200, 30, 30, 255], mask });
  assertTexels(await scope.wall.read(), expected);
  expect([history.undo(), history.undo()]).toEqual([true, false]);
  assertTexels(await scope.wall.read(), START);
});

test("the guide's terrain has terraces, weights that add up, and one undo step", async ({
  rig,
  patcher,
  device,
}) => {
  const usage = USAGE.STORAGE_BINDING | USAGE.TEXTURE_BINDING | USAGE.COPY_DST;
  const splatArray = rig.texture({ size: [32, 32, 2], usage });
  const ground = solid(32, 32, [55, 0, 0, 200]);
  device.queue.writeTexture({ texture: splatArray }, ground.data, { bytesPerRow: 128 }, [32, 32]);
  const scope = { patcher, device, splatArray };
  const [heights, splats, history] = await runExample(
    terrainEditor,
    ENTRIES,
    scope,
    '[land, splats, history]',
  );

  const levels = new Set(await heights.read());
  expect([...levels].sort()).toEqual(
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].filter((it) => it < 9 || levels.has(9)),
  );
  const [first, second] = await Promise.all(splats.map((it) => it.read()));
  for (let i = 0; i < first.length; i += 4)
    expect(Math.abs(first[i] + first[i + 3] + second[i] - 255)).toBeLessThanOrEqual(1);
  expect(second[4 * (16 * 32 + 16)]).toBe(255);
  history.undo();
  expect(new Set(await heights.read())).toEqual(new Set([0]));
  assertTexels(await splats[0].read(), ground);
});

test("the guide's glyph atlas prints each letter, and nothing for a space", async (rig) => {
  const rasterise = (letter) =>
    letter === ' '
      ? { width: 3, height: 0, data: new Uint8Array() }
      : noise(4 + (letter.charCodeAt(0) % 3), 7, letter.charCodeAt(0), 'r8unorm');
  const scope = { ...scopeOf(rig), rasterise };
  await runExample(glyphAtlas, ENTRIES, scope);
  const expected = crop(START);
  let x = 2;
  for (const glyph of [...'to and fro'].map(rasterise)) {
    const data = [...glyph.data].flatMap((alpha) => [255, 240, 0, alpha]);
    apply(expected, createImage({ ...glyph, format: 'rgba8unorm', data }), {
      x,
      y: 20,
      blend: 'over',
    });
    x += glyph.width;
  }
  assertTexels(await scope.wall.read(), expected);
});

test("the guide's lines for shooting a model are those of the range", () => {
  const source = readFileSync(new URL('../../demo/range/shoot.ts', import.meta.url), 'utf8');
  const linesOf = (text) => text.trim().split(/\s*\n\s*/);
  const imports = source.match(/^import .* from 'texpatch.*$/gm);
  const [, body] = source.match(/^export .*\s([\s\S]*)^ {2}return /m);
  expect(linesOf(shooting)).toEqual([...imports, ...linesOf(body)]);
});

testWalls(
  'strokes and filters',
  examplesOf('docs/paint.md'),
  (wall) => {
    draw(
      wall,
      [
        [8, 8, 0.4],
        [30, 36],
        [56, 12],
      ],
      { size: 9, hardness: 0.5, color: [255, 0, 0, 255] },
    );
    reference.blur(wall, { radius: 2, rect: { x: 0, y: 0, width: 32, height: 48 } });
  },
  (wall) =>
    draw(
      wall,
      [
        [10, 10],
        [50, 30],
      ],
      { size: 12, color: [120, 60, 20, 255], blend: 'multiply' },
    ),
);

test('the examples of decals on a model', async (rig) => {
  const [shot, several, painting] = examplesOf('docs/mesh.md');
  const quad = {
    positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0),
    uvs: Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0),
    indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
  };
  const scope = { ...scopeOf(rig), ...quad };
  const mesh = await runExample(shot, ENTRIES, scope, 'mesh');
  const [colour, normals] = [scope.wall, rig.patcher.createSurface(START)];
  await runExample(several, ENTRIES, {
    mesh,
    colour,
    normals,
    hole: scope.decal,
    dent: scope.decal,
  });
  await runExample(painting, ENTRIES, { mesh, wall: colour });

  const twin = new reference.UvMesh(quad);
  const box = { position: [0, 0, 0], normal: [0, 0, 1], size: 0.5 };
  const expected = [crop(START), crop(START)];
  twin.projectMany(expected[0], decal, [box, box], { blend: 'over' });
  twin.project(expected[1], decal, { ...box, blend: 'normal-map', normalFormat: 'gl' });
  const stroke = new reference.Stroke(expected[0], {
    mesh: twin,
    size: 0.2,
    color: [255, 0, 0, 255],
  });
  for (const x of [-0.5, 0, 0.5]) stroke.to({ position: [x, 0, 0] });
  stroke.end();
  expect(expected[0].data).not.toEqual(START.data);
  assertTexels(await colour.read(), expected[0]);
  assertTexels(await normals.read(), expected[1]);
});

test('the wrapped mask has both writes', async ({ rig, patcher, device }) => {
  const [example] = examplesOf('docs/formats.md');
  const mask = await runExample(
    example,
    ENTRIES,
    { patcher, device, GPUTextureUsage: USAGE },
    'mask',
  );
  rig.made.push(mask.texture);
  expect([...(await mask.read()).subarray(0, 5)]).toEqual([1, 255, 255, 255, 0]);
});

testWalls(
  "the node's page",
  examplesOf('docs/scene.md'),
  (wall) => apply(wall, decal, { x: 44, y: 33, blend: 'threshold', threshold: 128 }),
  (wall) => apply(wall, decal, { x: 12, y: 9 }),
);

const sync = examplesOf('docs/sync.md');
const shared = (wall) => apply(wall, decal, { x: 4, y: 4, blend: 'over' });
const faded = (wall) => {
  const layer = createImage({ width: 64, height: 48 });
  shared(layer);
  wall.data.set(reference.flatten([{ image: wall }, { image: layer, opacity: 0.5 }], wall).data);
};
testWalls('replication', sync, shared, faded, (wall) => apply(wall, decal, { x: 28, y: 21 }));

test("a peer gets the shared surface's example", async (rig) => {
  const [scope, peer, expected] = [scopeOf(rig), peerOf(rig.patcher, START, 2), crop(START)];
  await runExample(sync[0], ENTRIES, scope);
  deliver(scope, peer);
  await peer.shared.settled();
  shared(expected);
  assertTexels(await peer.surface.read(), expected);
});

test('the examples of layers.md', async (rig) => {
  const [first, material, files] = examplesOf('docs/layers.md');
  const scope = { ...scopeOf(rig), warnings: [] };
  const stack = await runExample(first, ENTRIES, scope, 'stack');
  const texelAt = async ({ output }, x, y) => [
    ...(await output.read({ rect: { x, y, width: 1, height: 1 } })),
  ];
  expect(await texelAt(stack, 128, 200)).toEqual([200, 190, 170, 255]);
  expect(await texelAt(stack, 10, 200)).toEqual([135, 117, 95, 255]);

  const file = await layerFiles.encodeLayers(stack);
  const [opened, blob] = await runExample(files, ENTRIES, { ...scope, file }, '[stack, blob]');
  expect([await texelAt(opened, 10, 200), blob.type, scope.warnings]).toEqual([
    [135, 117, 95, 255],
    'image/openraster',
    [],
  ]);

  const { outputs } = await runExample(material, ENTRIES, scope, 'stack');
  expect(await texelAt({ output: scope.wall }, 20, 20)).toEqual([200, 30, 30, 255]);
  expect(await texelAt({ output: outputs.roughness }, 10, 10)).toEqual([40]);
});
