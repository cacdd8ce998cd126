// The manual's examples, beside the reference. Those of images.md and engines.md are with their tests.

import * as texpatch from 'texpatch';
import * as images from 'texpatch/image';
import * as paged from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import * as scene from 'texpatch/scene';
import * as sharing from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { noisePng } from '../image/png.ts';
import { useDawn } from '../support/dawn.ts';
import { examplesOf } from '../support/examples.ts';
import { assertTexels, noise } from '../support/images.ts';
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
  'texpatch/paged': paged,
  'texpatch/scene': scene,
  'texpatch/sync': sharing,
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
testWalls(
  'the guide',
  guide.slice(0, -1),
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
  const [map, pages] = await runExample(guide.at(-1), ENTRIES, scopeOf(rig), '[map, pages]');
  expect(pages.map(({ rect }) => rect.x)).toEqual([40448, 40960]);
  assertTexels(await map.read({ rect: { x: 40957, y: 100, width: 8, height: 6 } }), decal);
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
testWalls('replication', sync, shared, (wall) => apply(wall, decal, { x: 28, y: 21 }));

test("a peer gets the shared surface's example", async (rig) => {
  const [scope, peer, expected] = [scopeOf(rig), peerOf(rig.patcher, START, 2), crop(START)];
  await runExample(sync[0], ENTRIES, scope);
  deliver(scope, peer);
  await peer.shared.settled();
  shared(expected);
  assertTexels(await peer.surface.read(), expected);
});
