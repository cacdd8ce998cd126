// What `adoptModel` does alike in every engine, tested in three.js alone.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFirefox } from '../support/browser.ts';
import { hasSamples, sample } from '../support/samples.ts';

const [FRONT, SIDE, ABOVE] = [
  [0.3, 0.2, 1],
  [1, 0.5, -0.3],
  [0.1, 1, 0.5],
];

/** The share of the judged pixels that are more than 8 of 255 off the decal, at each of some sizes. */
const sharesOff = (inPage, file, shot) =>
  inPage.page().evaluate(
    async (url, shot) => {
      const model = await kit.shootable(kit.renderer, url);
      const views = await model.shoot(shot, [256, 128, 64, 32]);
      await model.release();
      return views.map(({ errors }) => {
        const judged = errors.filter((it) => it !== null);
        return judged.filter((it) => it > 8).length / judged.length;
      });
    },
    `data:model/gltf-binary;base64,${readFileSync(sample(file), 'base64')}`,
    shot,
  );

export function testThreeDecals(inPage) {
  const onSamples = test.runIf(hasSamples && !inFirefox);
  onSamples.for([
    ['textures/cat.glb', { from: SIDE, share: 0.25 }],
    ['models/Fox.glb', { from: SIDE, share: 0.25 }],
    ['models/portal.glb', { from: SIDE, share: 0.25 }],
    ['models/chess-board.glb', { from: ABOVE, share: 0.1 }],
  ])('on %s the projector sees its decal, from near and far', async ([file, shot]) => {
    // A few pixels lie in creases, where the filter takes in hidden texels.
    for (const share of await sharesOff(inPage, file, shot)) expect(share).toBeLessThan(0.005);
  });

  onSamples('with no padding it sees seams', async () => {
    const shares = await sharesOff(inPage, 'textures/cat.glb', {
      from: FRONT,
      share: 0.5,
      padding: 0,
    });
    expect(Math.min(...shares)).toBeGreaterThan(0.005);
  });

  inPage(
    'padding keeps off the island of another mesh, and off the far edge of a clamped map',
    async (kit) => {
      const { THREE } = kit;
      const map = new THREE.DataTexture(new Uint8Array(4 * 64 * 64), 64, 64);
      const material = new THREE.MeshBasicMaterial({
        map: Object.assign(map, { needsUpdate: true }),
      });
      // Their islands are the columns from 0 to 16, and from 18 to 34.
      const planes = [0, 18].map((left, i) => {
        const plane = new THREE.Mesh(new THREE.PlaneGeometry(1, 1), material).translateX(3 * i);
        const { uv } = plane.geometry.attributes;
        for (let k = 0; k < 4; k++) uv.setX(k, (left + 16 * uv.getX(k)) / 64);
        return plane;
      });
      const { object, frame, pick } = kit.view(new THREE.Group().add(...planes));
      const model = await kit.adoptModel(kit.renderer, object);
      const color = model.patcher.createSource(kit.quarters(kit.COLOURS));
      await frame();
      model.project(pick(64, 32), { color }, { size: 2 });
      const row = await model.surfaces[0].read({ rect: { x: 0, y: 30, width: 64, height: 1 } });
      const painted = [...Array(64).keys()].filter((x) => row[4 * x + 3] > 0);
      kit.assert.deepEqual(painted, [...Array(17).keys()]);
      await model.release();
    },
  );

  inPage('each map gets its own channel, on its own UV set', async (kit) => {
    const { THREE } = kit;
    const blank = (channel) =>
      Object.assign(new THREE.DataTexture(new Uint8Array(4 * 64 * 64), 64, 64), {
        channel,
        needsUpdate: true,
      });
    const [packed, glow] = [blank(0), blank(1)];
    const maps = { aoMap: packed, metalnessMap: packed, emissiveMap: glow };
    const plane = new THREE.Mesh(
      new THREE.PlaneGeometry(2, 2),
      new THREE.MeshStandardMaterial(maps),
    );
    const second = plane.geometry.attributes.uv.clone();
    second.array.set(second.array.map((it) => it / 2));
    plane.geometry.setAttribute('uv1', second);
    const { object, frame, pick } = kit.view(plane);
    const options = { maps: ['occlusion', 'metalness', 'emissive'] };
    const model = await kit.adoptModel(kit.renderer, object, options);
    const gray = (value) =>
      model.patcher.createSource(kit.quarters(Array(4).fill([value, value, value])));
    await frame();
    const decals = { occlusion: gray(10), metalness: gray(20), emissive: gray(30) };
    model.project(pick(64, 32), decals, { size: 0.5 });
    const at = async (surface, x) => [
      ...(await model.surfaces[surface].read({ rect: { x, y: x, width: 1, height: 1 } })).subarray(
        0,
        3,
      ),
    ];
    kit.assert.deepEqual(
      [await at(0, 32), await at(0, 16), await at(1, 16), await at(1, 32)],
      [
        [10, 0, 20],
        [0, 0, 0],
        [30, 30, 30],
        [0, 0, 0],
      ],
    );
    await model.release();
  });

  inPage('an adopted texture shows a stack of layers', async (kit) => {
    const { wall, decal, patched, at } = kit.opaque;
    const expected = await (await kit.stage(patched.url)).frame();
    const { texture, frame } = await kit.stage(wall.url);
    const [before, output] = [await frame(), await kit.adopt(kit.renderer, texture)];
    const layer = new kit.LayerStack(output.patcher, { output }).add();
    layer.surface.write(decal.texels, at);
    for (const picture of [expected, before]) {
      output.patcher.submit();
      kit.same(await frame(), picture);
      layer.visible = false;
    }
    await kit.release(output);
  });

  inPage('refuses a hit on an instance', async (kit) => {
    const { THREE } = kit;
    const { object, mesh, frame, pick } = await kit.figure();
    const crowd = new THREE.InstancedMesh(mesh.geometry, mesh.material[0], 1).translateZ(1);
    await kit.rejects(kit.adoptModel(kit.renderer, crowd), 'invalid-argument', /InstancedMesh/);
    const model = await kit.adoptModel(kit.renderer, object.add(crowd));
    const color = model.patcher.createSource(kit.quarters(kit.COLOURS));
    await frame();
    const shoot = () => model.project(pick(60, 30), { color }, { size: 1 });
    kit.throws(shoot, 'invalid-argument', /InstancedMesh, so all its instances/);
    await model.release();
  });
}
