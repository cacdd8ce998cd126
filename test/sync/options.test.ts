// Masks, clips, mixed formats, data and the caller's own WGSL, on a shared surface.

import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { snapshotOf } from '../../src/sync/calls/snapshot.ts';
import { decodeEntry, encodeEntry } from '../../src/sync/format.ts';
import { FURTHER_BLENDS } from '../conformance/commands.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, Twin } from '../support/rig.ts';
import { LOG, meet, peerOf } from './peers.ts';

const test = await useDawn();
const START = noise(70, 20, 1);
const CLIP = { x: 3, y: 2, width: 63, height: 9 };
const GREEN = [9, 200, 77, 100];
const grey = (width, height, seed) => noise(width, height, seed, 'r8unorm');
const returning = (value) => `fn blend(s: vec4f, d: vec4f) -> vec4f { return ${value}; }`;
const sourcesOf = ({ doc }) => doc.getMap('texpatch/sources').size;

/**
 * Runs `edit` on a twin of one peer. All must show the result: that peer at once, a second from the log,
 * and the first again when an entry that comes before its own makes it replay.
 */
async function share(patcher, start, edit) {
  const [writer, reader] = [2, 1].map((id) => peerOf(patcher, start, id));
  const twin = new Twin(writer.shared, reference.crop(start));
  await edit(twin, { gpu: writer.surface, cpu: twin.cpu });
  writer.shared.commit();
  assertTexels(await writer.surface.read(), twin.cpu, 0, 'texels drawn at once');
  reader.shared.revert();
  reader.shared.commit();
  await meet(writer, reader);
  for (const { surface, errors } of [reader, writer]) {
    expect(errors).toEqual([]);
    assertTexels(await surface.read(), twin.cpu);
  }
  return writer;
}

for (const alpha of ['straight', 'data']) {
  test(`masks, clips, as, write and the further blends travel, with ${alpha} alpha`, ({
    rig,
    patcher,
  }) =>
    share(patcher, { ...START, alpha }, (twin) => {
      const [decal, glyph] = [noise(20, 20, 2), grey(9, 9, 3)].map((it) => rig.source(it));
      const masks = [
        rig.source(grey(66, 15, 4)),
        rig.surface(grey(70, 20, 5)),
        rig.paged(grey(90, 9, 6)),
      ];
      for (const [i, mask] of masks.entries()) {
        twin.apply(decal, { x: 25 * i, blend: 'over', mask });
        twin.applyMany(masks[1], Int32Array.of(i, 9, 50, i), { as: 'gray', mask, clip: CLIP });
        twin.fill(GREEN, undefined, { blend: 'screen', mask, clip: { ...CLIP, y: 3 * i } });
      }
      for (const [i, blend] of FURTHER_BLENDS.entries()) twin.apply(decal, { x: 8 * i, blend });
      twin.apply(glyph, { x: 30, blend: 'over', as: 'coverage', tint: GREEN });
      const { width, height, data } = noise(9, 5, 7);
      twin.gpu.write({ width, height, data }, { x: 60, y: 9, clip: CLIP });
      reference.apply(twin.cpu, noise(9, 5, 7), { x: 60, y: 9, clip: CLIP });
    }));
}

test('a surface of one channel takes four, and is its own mask', ({ rig, patcher }) =>
  share(patcher, grey(70, 20, 1), (twin, itself) => {
    twin.apply(rig.source(noise(30, 20, 2, 'bgra8unorm')), { blend: 'over', mask: itself });
    twin.apply(rig.surface({ ...noise(30, 20, 3), alpha: 'data' }), { x: 25, opacity: 0.5 });
    twin.fill([200], undefined, { blend: 'multiply', mask: itself });
    twin.gpu.write({ width: 1, height: 1, data: Uint8Array.of(7) });
    twin.cpu.data[0] = 7;
  }));

test('rectangles of another surface are replayed from where they were', ({ rig, patcher }) =>
  share(patcher, START, (twin) => {
    const from = [5, 20].map((x) => ({ x, y: x / 5, width: 6, height: 7 }));
    twin.applyMany(rig.surface(noise(30, 20, 2)), Int32Array.of(0, 0, 40, 9), { from });
  }));

test('a mask surface is copied and sent once, and again when it has changed', async ({
  rig,
  patcher,
}) => {
  const mask = rig.surface(grey(70, 20, 2));
  const writer = await share(patcher, START, (twin) => {
    const dab = (i) =>
      twin.fill(GREEN, { x: i % 70, y: i % 19, width: 1, height: 2 }, { blend: 'over', mask });
    dab(0);
    patcher.submit();
    const snapshot = snapshotOf(mask.gpu);
    for (let i = 0; i < 1000; i++) dab(i);
    twin.gpu.commit();
    mask.gpu.preview(rig.source(grey(9, 9, 3)).gpu);
    expect(snapshotOf(mask.gpu)).toBe(snapshot);
    mask.fill([255], CLIP);
    twin.fill(GREEN, undefined, { mask });
    mask.gpu.destroy();
  });
  const counts = writer.doc.getArray(LOG).map((entry) => decodeEntry(entry).hashes.length);
  expect([counts, sourcesOf(writer)]).toEqual([[0, 1, 1], 2]);
});

test("keys of the caller's own in a clip stay out of the log", async ({ patcher }) => {
  const { shared, surface, doc } = peerOf(patcher, START, 1);
  const clip = { ...CLIP, name: 'selection', mask: surface };
  shared.fill(GREEN, undefined, Object.freeze({ clip }));
  shared.apply(surface, { x: 1, clip });
  shared.commit();
  await shared.settled();
  const { ops } = decodeEntry(doc.getArray(LOG).get(0));
  expect(ops.map(({ values }) => values.clip)).toEqual([CLIP, CLIP]);
});

test('what peers could not draw alike is refused, and changes nothing', async ({
  rig,
  patcher,
}) => {
  const peer = peerOf(patcher, START, 1);
  const { shared, surface } = peer;
  const [decal, floats] = ['rgba8unorm', 'rgba32float'].map((it) => noise(9, 9, 2, it));
  const [source, mask] = [rig.source(decal).gpu, rig.surface(grey(9, 9, 3)).gpu];
  const floatMask = rig.surface(noise(9, 9, 3, 'r32float')).gpu;
  await Promise.all(['mine', 'hue'].map((name) => patcher.defineBlend(name, returning('s'))));
  shared.fill(GREEN);
  await shared.undo();
  const written = [];
  surface.watch((rects) => written.push(...rects));

  const calls = [
    (options) => shared.apply(source, options),
    (options) => shared.applyMany(source, Int32Array.of(0, 0), options),
    (options) => shared.fill(GREEN, undefined, options),
    (options) => shared.write(decal, options),
  ];
  for (const call of calls) {
    refuses(() => call({ blend: 'mine' }), 'invalid-argument', /"mine".*built-in/);
    refuses(() => call({ blend: 'hue' }), 'invalid-argument', /"hue".*built-in/);
    refuses(() => call({ mask: floatMask }), 'format-mismatch', /mask.*8-bit/);
    refuses(() => call({ mask: source }), 'format-mismatch', /r8unorm/);
    refuses(() => call({ mask, colur: 1 }), 'invalid-argument', /"colur"/);
    refuses(() => call({ mask, clip: null }), 'invalid-argument', /^clip/);
    for (const wide of [rig.source(grey(4097, 1, 1)), rig.surface(grey(4097, 1, 1))])
      refuses(() => call({ mask: wide.gpu }), 'limit', /4096/);
  }
  for (const { gpu } of [rig.source(floats), rig.surface(floats)]) {
    refuses(() => shared.apply(gpu), 'format-mismatch', /source.*8-bit/);
    refuses(() => shared.applyMany(gpu, Int32Array.of(0, 0)), 'format-mismatch', /8-bit/);
  }
  refuses(() => shared.write(floats), 'format-mismatch', /8-bit/);
  refuses(() => shared.edit(CLIP, () => {}), 'wrong-state', /peers/);
  refuses(() => surface.edit(CLIP, () => {}), 'wrong-state', /shared/);
  refuses(() => surface.write(decal), 'wrong-state', /shared/);

  await shared.settled();
  expect([written, shared.commit(), shared.redoCount, sourcesOf(peer)]).toEqual([[], false, 1, 0]);
  assertTexels(await surface.read(), START);
  for (const call of calls) call({ mask, blend: 'over' });
  // Peers never see a preview, so that may have any blend.
  surface.preview(source, { blend: 'mine' });
  surface.clearPreview();
  shared.destroy();
  surface.apply(source, { blend: 'mine', clip: { ...CLIP, width: 0 } });
});

test("peers' entries have the built-in blends, whatever this patcher defines", async ({
  patcher,
}) => {
  await Promise.all(
    ['mine', 'cutout'].map((name) => patcher.defineBlend(name, returning('1 - s'))),
  );
  const { doc, shared, surface, errors } = peerOf(patcher, START, 1);
  const entries = ['cutout', 'mine'].map((blend) =>
    encodeEntry({
      ...START,
      hashes: [],
      ops: [{ call: 'apply', values: { source: 0, x: 5, blend } }],
    }),
  );
  doc.getArray(LOG).push(entries);
  await shared.settled();
  const expected = reference.crop(START);
  reference.apply(expected, START, { x: 5, blend: 'cutout' });
  assertTexels(await surface.read(), expected);
  expect(errors).toMatchObject([{ code: 'bad-entry', message: expect.stringMatching('"mine"') }]);
});
