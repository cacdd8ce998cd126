// Projections and strokes on a mesh, on a shared surface.

import { readFileSync } from 'node:fs';
import { UvMesh } from 'texpatch/mesh';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { decodeEntry, encodeEntry } from '../../src/sync/format.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { ball, FRONT } from '../support/meshes.ts';
import { refuses } from '../support/rig.ts';
import { BENT, MESH_START, meshSample, ROOF, SECOND } from './mesh-sample.ts';
import { deliver, LOG, meet, peerOf } from './peers.ts';

const test = await useDawn();
const DECAL = { ...FRONT, size: 1.5, blend: 'over' };

function peerWith(patcher, id, data = ROOF) {
  const mesh = new UvMesh(data);
  const layout = mesh.layout(data === ROOF ? SECOND : {});
  return { ...peerOf(patcher, MESH_START, id, { meshes: [mesh, layout] }), Stroke, mesh, layout };
}

const expected = reference.crop(MESH_START);
const twin = new reference.UvMesh(ROOF);
meshSample(
  { Stroke: reference.Stroke, mesh: twin, layout: twin.layout(SECOND) },
  expected,
  (it) => it,
);

const paintSample = (patcher, peer) =>
  meshSample(
    peer,
    peer.shared,
    (it) => patcher.createSurface(it),
    (it) => patcher.createSource(it),
  );

function strokeOn({ shared, mesh }, options) {
  const stroke = new Stroke(shared, { mesh, size: 0.5, ...options });
  for (const x of [-0.5, 0.5]) stroke.to({ position: [x, 0, 0.25] });
  stroke.end();
}

test('peers get equal bytes, whatever pose their own mesh is in', async ({ patcher }) => {
  const peers = [1, 2, 3].map((id) => peerWith(patcher, id));
  peers[2].mesh.update({ positions: ROOF.positions.map((it) => 3 * it) });
  paintSample(patcher, peers[0]);
  assertTexels(await peers[0].surface.read(), expected);
  peers[0].shared.commit();
  await meet(...peers);
  for (const { surface } of peers) assertTexels(await surface.read(), expected);

  await peers[0].shared.undo();
  assertTexels(await peers[0].surface.read(), MESH_START);
  await peers[0].shared.redo();
  assertTexels(await peers[0].surface.read(), expected);
  expect(peers.flatMap(({ errors }) => errors)).toEqual([]);
});

test('a stored log of calls on a mesh opens', async ({ patcher }) => {
  const { doc, shared, surface, errors } = peerWith(patcher, 2);
  Y.applyUpdate(doc, readFileSync(new URL('log-v2-mesh.yjs', import.meta.url)));
  await shared.settled();
  assertTexels(await surface.read(), expected);
  expect(errors).toEqual([]);
});

test('concurrent decals and clones end alike, and a map that is not shared gets its decal too', async ({
  patcher,
}) => {
  const [a, b] = [1, 2].map((id) => peerWith(patcher, id));
  const [source, own] = [patcher.createSource(noise(5, 5)), patcher.createSurface(MESH_START)];
  const clone = { mode: 'clone', offset: { x: 0, y: 0.5, z: 0 } };
  strokeOn(b, clone);
  // The first map writes the surface that the second reads.
  a.mesh.project(
    [
      { surface: own, source },
      { surface: a.shared, source: own },
    ],
    DECAL,
  );
  for (const { shared } of [a, b]) shared.commit();
  await meet(a, b);

  const [alone, first] = [0, 1].map(() => patcher.createSurface(MESH_START));
  a.mesh.project(first, source, DECAL);
  a.mesh.project(alone, first, DECAL);
  strokeOn({ shared: alone, mesh: a.mesh }, clone);
  const data = await alone.read();
  for (const { surface } of [a, b]) assertTexels(await surface.read(), { ...MESH_START, data });
  expect(await own.read()).toEqual(await first.read());
});

test('an op in the first pose holds no triangles, one in another only those in its box, and a miss is not logged', async ({
  patcher,
}) => {
  const data = ball(40);
  const { mesh, shared, doc } = peerWith(patcher, 1, data);
  const source = patcher.createSource(noise(5, 5));
  const decal = { ...FRONT, position: [0, 0, 1], size: 0.2 };
  mesh.project(shared, source, { ...decal, position: [9, 9, 9] });
  expect(shared.commit()).toBe(false);
  for (let i = 0; i < 2; i++) {
    mesh.project(shared, source, decal);
    shared.commit();
    mesh.update({ positions: data.positions });
  }
  await shared.settled();
  const [first, moved] = doc.getArray(LOG).map((entry) => entry.length);
  expect(first).toBeLessThan(150);
  expect(moved).toBeGreaterThan(first + 400);
  expect(moved).toBeLessThan(3000);
});

for (const [name, change] of [
  ['another vertex', { positions: ROOF.positions.with(0, -1.001) }],
  ['other UVs', { uvs: SECOND.uvs }],
  ['other normals', { normals: undefined }],
  ['other triangles', { indices: ROOF.indices.slice(3) }],
])
  test(`a peer whose mesh has ${name} stops, and draws none of that entry`, async ({ patcher }) => {
    const [a, b] = [peerWith(patcher, 1), peerWith(patcher, 2, { ...ROOF, ...change })];
    a.shared.fill([1, 2, 3, 4]);
    a.mesh.project(a.shared, patcher.createSource(noise(5, 5)), DECAL);
    a.shared.commit();
    await a.shared.settled();
    deliver(a, b);
    await expect(b.shared.settled()).rejects.toMatchObject({ code: 'other-mesh' });
    expect(b.errors.map(({ code }) => code)).toEqual(['other-mesh']);
    assertTexels(await b.surface.read(), MESH_START);
  });

test('peers with different models keep their own work, and go on once the wrong one is undone', async ({
  patcher,
}) => {
  const [a, b] = [peerWith(patcher, 2), peerWith(patcher, 1, { ...ROOF, normals: undefined })];
  const source = patcher.createSource(noise(5, 5));
  for (const { mesh, shared } of [a, b]) {
    mesh.project(shared, source, DECAL);
    shared.commit();
    await shared.settled();
  }
  const own = { ...MESH_START, data: await a.surface.read() };
  deliver(b, a);
  await expect(a.shared.settled()).rejects.toMatchObject({ code: 'other-mesh' });
  refuses(() => a.shared.fill([1, 2, 3, 4]), 'other-mesh', /until that peer undoes it/);
  assertTexels(await a.surface.read(), own);
  deliver(a, b);
  await expect(b.shared.settled()).rejects.toMatchObject({ code: 'other-mesh' });
  // It still cannot draw the other's entry, but its own is withdrawn.
  await expect(b.shared.undo()).rejects.toMatchObject({ code: 'other-mesh' });
  deliver(b, a);
  await a.shared.settled();
  assertTexels(await a.surface.read(), own);
  a.shared.fill([1, 2, 3, 4]);
  expect(a.shared.commit()).toBe(true);
});

test('what peers could not draw alike is refused, and changes nothing', async ({ patcher }) => {
  const peer = peerWith(patcher, 1);
  const { mesh, shared, surface } = peer;
  const source = patcher.createSource(noise(5, 5));
  const floats = patcher.createSource(noise(5, 5, 1, 'rgba32float'));
  const unlisted = mesh.layout({ count: 1 });
  for (const call of [
    () => mesh.project(shared, source, { ...DECAL, layout: unlisted }),
    () => mesh.pad(shared, { layout: unlisted }),
    () => strokeOn(peer, { layout: unlisted }),
  ])
    refuses(call, 'invalid-argument', /the option meshes/);
  refuses(() => mesh.project(shared, floats, DECAL), 'format-mismatch');
  refuses(
    () => mesh.projectMany(shared, source, [{}, { opacity: 2 }], DECAL),
    'invalid-argument',
    /opacity/,
  );
  refuses(
    () => peerOf(patcher, MESH_START, 2, { meshes: [ROOF] }),
    'invalid-argument',
    /^meshes\[0\]/,
  );
  refuses(() => peerOf(patcher, MESH_START, 2, { meshes: mesh }), 'invalid-argument', /an array/);
  mesh.update(BENT);
  refuses(() => strokeOn(peer, { mode: 'clone', offset: [0, 1, 0] }), 'wrong-state', /first pose/);
  expect(shared.undoCount).toBe(0);
  assertTexels(await surface.read(), MESH_START);
});

test('a malformed op on a mesh is skipped', async ({ patcher }) => {
  const a = peerWith(patcher, 1);
  a.mesh.update(BENT);
  a.mesh.project(a.shared, patcher.createSource(noise(5, 5)), DECAL);
  strokeOn(a);
  a.shared.commit();
  await a.shared.settled();
  const entry = decodeEntry(a.doc.getArray(LOG).get(0));
  await a.shared.undo();
  const { triangles } = entry.ops[0].values;
  const dabs = entry.ops.findIndex(({ values }) => values.dabs);
  const faults = [
    [0, { mesh: 'the roof' }],
    [0, { mesh: undefined }],
    [0, { triangles: triangles.toReversed() }],
    [0, { triangles: triangles.map((it) => it + 5) }],
    [0, { triangles: triangles.slice(1) }],
    [0, { positions: undefined }],
    [0, { xy: 1 }],
    [1, { texel: 0 }],
    [1, { size: -1 }],
    [dabs, { dabs: new Float32Array(9) }],
    [dabs, { dabs: Float64Array.of(0, 0, 0, 0, 0, 1, 99, 1, 0) }],
    [dabs, { dabs: Float64Array.of(Number.NaN, 0, 0, 0, 0, 1, 0.1, 1, 0) }],
  ];
  for (const [at, change] of faults) {
    const ops = entry.ops.with(at, {
      ...entry.ops[at],
      values: { ...entry.ops[at].values, ...change },
    });
    a.doc.getArray(LOG).push([encodeEntry({ ...entry, ops })]);
  }
  await a.shared.settled();
  expect(a.errors.map(({ code }) => code)).toEqual(faults.map(() => 'bad-entry'));
  assertTexels(await a.surface.read(), MESH_START);
});
