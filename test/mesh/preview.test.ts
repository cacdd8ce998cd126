// A projection as a preview.

import { History } from 'texpatch';
import { UvMesh } from 'texpatch/mesh';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { ball } from '../support/meshes.ts';
import { refuses } from '../support/rig.ts';
import { peerOf } from '../sync/peers.ts';

const test = await useDawn();
const [START, IMAGE, BALL] = [noise(100, 80), noise(64, 64, 2), ball()];
const decalAt = (x) => ({ position: [x, 0, 1], normal: [x, 0, 1], size: 0.9, blend: 'over' });

function projected(...decals) {
  const image = reference.crop(START);
  for (const decal of decals) new reference.UvMesh(BALL).project(image, IMAGE, decal);
  return image;
}

test('it shows in the texture alone, over later edits, until the next or until it is cleared', async ({
  patcher,
  rig,
}) => {
  const [mesh, source, skin] = [
    new UvMesh(BALL),
    patcher.createSource(IMAGE),
    patcher.createSurface(START),
  ];
  const history = new History(skin);
  const shows = async (image) => {
    patcher.submit();
    assertTexels(await rig.peek(skin.texture), image);
  };
  mesh.preview(skin, source, decalAt(-0.3));
  await shows(projected(decalAt(-0.3)));
  mesh.preview([{ surface: skin, source }], decalAt(0.3));
  refuses(() => mesh.preview(skin, source, { ...decalAt(0), opacity: 2 }), 'invalid-argument');
  await shows(projected(decalAt(0.3)));
  assertTexels(await skin.read(), START);
  expect(history.undoCount).toBe(0);

  mesh.project(skin, source, decalAt(0));
  await shows(projected(decalAt(0), decalAt(0.3)));
  mesh.preview(skin, source, decalAt(9));
  await shows(projected(decalAt(0)));
  mesh.preview(skin, source, decalAt(0.1));
  skin.clearPreview();
  await shows(projected(decalAt(0)));
});

test('a shared surface shows it, and logs nothing', async ({ patcher, rig }) => {
  const { shared, surface } = peerOf(patcher, START, 1);
  new UvMesh(BALL).preview(shared, patcher.createSource(IMAGE), decalAt(0));
  patcher.submit();
  assertTexels(await rig.peek(surface.texture), projected(decalAt(0)));
  expect(shared.commit()).toBe(false);
});

test("a ray's hit can be spread into a decal's options", async ({ patcher }) => {
  const mesh = new UvMesh(ball());
  const hit = mesh.raycast([0, 0, 5], [0, 0, -1]);
  const source = patcher.createSource(noise(9, 9));
  const [spread, plain] = [hit, { position: hit.position, normal: hit.normal }].map((place) => {
    const surface = patcher.createSurface({ width: 64, height: 64 });
    mesh.project(surface, source, { ...place, size: 1 });
    return surface;
  });
  const data = await plain.read();
  assertTexels(await spread.read(), { width: 64, height: 64, format: 'rgba8unorm', data });
  expect(data.some(Boolean)).toBe(true);
});
