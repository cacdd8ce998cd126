import fc from 'fast-check';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { decodeEntry, encodeEntry } from '../../src/sync/format.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';
import { LOG, meet, peerOf } from './peers.ts';

const test = await useDawn();
const START = noise(20, 10, 1);
const DOT = { x: 1, y: 1, width: 1, height: 1 };
const fill = (colour, rect) => ({ call: 'fill', values: { colour, rect } });
const entry = (ops, more) => encodeEntry({ width: 20, height: 10, hashes: [], ops, ...more });
const GOOD = entry([fill([1, 2, 3, 4], DOT)]);
const WHITE = fill([255, 255, 255, 255]);
const HASH = 'ab'.repeat(16);

const BAD = {
  'not binary': 'hello',
  'not a texpatch entry': Uint8Array.of(1, 2, 3, 4, 5),
  'cut short': entry([WHITE]).slice(0, -1),
  'bytes follow': Uint8Array.of(...entry([WHITE]), 0),
  'past the limit': entry([{ call: 'applyMany', values: { xy: new Int32Array(2 ** 22) } }]),
  'surface of 21 × 10': entry([WHITE], { width: 21 }),
  'colour\\[0\\] is 256': entry([WHITE, fill([256, 0, 0, 0])]),
  'source is 3': entry([WHITE, { call: 'apply', values: { source: 3 } }]),
  // The fourth byte is the version, and version 1 has neither this field nor this word.
  'unknown field': entry([{ call: 'apply', values: { source: 0, antialias: true } }]).with(3, 1),
  'unknown word': entry([{ call: 'apply', values: { source: 0, blend: 'gl' } }]).with(3, 1),
  'mask is 2': entry([WHITE, { call: 'fill', values: { colour: [1, 2, 3, 4], mask: 2 } }]),
  'unknown call': entry([WHITE]).with(8, 99),
  // The record's mask has its 245th bit set.
  'has an unknown field': Uint8Array.of(
    ...entry([WHITE]).subarray(0, 9),
    ...new Array(34).fill(128),
    64,
  ),
  'has not arrived': entry([WHITE], { hashes: ['cd'.repeat(16)] }),
  'is damaged': entry([WHITE], { hashes: [HASH] }),
};

for (const [fault, item] of Object.entries(BAD)) {
  test(`an entry is skipped whole and reported once: ${fault}`, async ({ patcher }) => {
    const peers = [1, 2].map((id) => peerOf(patcher, START, id));
    peers[0].doc.getMap('texpatch/sources').set(HASH, Uint8Array.of(1, 0, 4, 0, 1, 0, 1, 0, 9));
    peers[0].doc.getArray(LOG).push([item, GOOD]);
    await meet(...peers);
    peers[1].doc.getArray(LOG).push([GOOD]);
    await meet(...peers);
    const expected = reference.crop(START);
    reference.fill(expected, [1, 2, 3, 4], DOT);
    for (const { surface, errors } of peers) {
      expect(errors).toMatchObject([{ code: 'bad-entry', message: expect.stringMatching(fault) }]);
      assertTexels(await surface.read(), expected);
    }
  });
}

test('an entry of a newer version stops the sharing', async ({ patcher }) => {
  const { doc, shared, surface, errors } = peerOf(patcher, START, 1);
  doc.getArray(LOG).push([GOOD.with(3, 3), GOOD]);
  await rejects(shared.settled(), 'newer-format', /version 3.*update texpatch/);
  refuses(() => shared.fill([0, 0, 0, 0]), 'newer-format');
  assertTexels(await surface.read(), START);
  expect(errors).toMatchObject([{ code: 'newer-format' }]);
});

test('damaged entries are drawn or skipped alike on every peer', async ({ patcher }) => {
  const valid = entry([
    fill([1, 2, 3, 4], DOT),
    { call: 'apply', values: { source: 0, x: 3, y: -1.5, blend: 'over', from: DOT } },
    { call: 'applyMany', values: { source: 0, xy: Int32Array.of(1, 2), threshold: 7 } },
    { call: 'paintStrips', values: { strips: [{ x: 1, height: 5, source: 0, u: 0.5 }] } },
  ]);
  const damage = fc.array(fc.tuple(fc.integer({ min: 4, max: valid.length - 1 }), fc.nat(255)), {
    maxLength: 2,
  });
  const items = fc
    .sample(fc.noBias(damage), { seed: 1, numRuns: 150 })
    .map((changes) => changes.reduce((bytes, [at, byte]) => bytes.with(at, byte), valid));
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id));
  for (const item of items) {
    a.doc.getArray(LOG).push([item]);
    await a.shared.settled();
  }
  await meet(a, b);
  const messages = ({ errors }) => errors.map(({ message }) => message).sort();
  expect(a.errors.length).toBeGreaterThan(50);
  expect(messages(b)).toEqual(messages(a));
  expect(await b.surface.read()).toEqual(await a.surface.read());
});

test('the decoder gives back what was encoded, and only names faults in other bytes', () => {
  const number = fc.oneof(fc.integer(), fc.double({ noNaN: true })).map((it) => it + 0);
  const fields = {
    x: number,
    blend: fc.constantFrom('over', 'exclusion'),
    name: fc.string({ unit: 'grapheme' }),
    scale: fc.array(fc.tuple(number, number)),
    xy: fc.oneof(fc.int32Array(), fc.float32Array({ noNaN: true })),
    from: fc.record({ x: number, width: number }),
    wrap: fc.boolean(),
    clip: fc.record({ y: number }),
    as: fc.constantFrom('gray', 'coverage'),
  };
  const op = fc.record({
    call: fc.constant('apply'),
    values: fc.record(fields, { requiredKeys: [] }),
  });
  const roundTrip = fc.property(fc.array(op), (ops) => {
    expect(decodeEntry(entry(ops)).ops).toEqual(ops);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
  const garbage = fc.property(fc.uint8Array({ maxLength: 40 }), (bytes) => {
    const attempt = () => decodeEntry(Uint8Array.of(...GOOD.subarray(0, 7), 200, 1, ...bytes));
    expect(attempt).toThrow(RangeError);
  });
  fc.assert(garbage, { seed: 1, numRuns: 3000 });
});
