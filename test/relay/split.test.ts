import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as Y from 'yjs';
import { checkUpdate, splitUpdate } from '../../scripts/relay/updates.ts';

const piecesOf = (update, bytes) => [...splitUpdate(update, bytes)].map(({ piece }) => piece);
const pull = (to, from) => Y.applyUpdate(to, Y.encodeStateAsUpdate(from, Y.encodeStateVector(to)));
const contentOf = (doc) => [doc.getArray('array').toJSON(), doc.getMap('map').toJSON()];

function typesIn(type) {
  if (type instanceof Y.Text) return [type];
  const children = type instanceof Y.Map ? [...type.values()] : type.toArray();
  return [type, ...children.filter((it) => it instanceof Y.AbstractType).flatMap(typesIn)];
}

const VALUES = [
  (n) => n,
  (n) => new Uint8Array(n % 80).fill(n),
  () => new Y.Array(),
  () => new Y.Map(),
  () => new Y.Text('text'),
];

function edit(docs, { peer, action, target, place, value }) {
  const doc = docs[peer];
  if (action === 'pull') return pull(doc, docs[target % docs.length]);
  const types = [doc.getArray('array'), doc.getMap('map')].flatMap(typesIn);
  const type = types[target % types.length];
  if (type instanceof Y.Map) {
    if (action === 'delete') type.delete(`key${place % 3}`);
    else type.set(`key${place % 3}`, VALUES[value](place));
  } else if (action === 'insert') {
    type.insert(place % (type.length + 1), type instanceof Y.Text ? 'abc' : [VALUES[value](place)]);
  } else if (type.length > 0) {
    type.delete(place % type.length);
  }
}

const edits = fc.array(
  fc.record({
    peer: fc.nat(3),
    action: fc.constantFrom('insert', 'insert', 'insert', 'pull', 'pull', 'delete'),
    target: fc.nat(50),
    place: fc.nat(255),
    value: fc.nat(VALUES.length - 1),
  }),
  { maxLength: 120, size: 'max' },
);
const clients = fc.uniqueArray(fc.nat(1000), { minLength: 4, maxLength: 4 });

test('pieces give the same document, with nothing pending on the way and no early deletion', () => {
  let splits = 0;
  const check = (ids, before, after, gc, pieceBytes) => {
    const docs = ids.map((clientID) => Object.assign(new Y.Doc({ gc }), { clientID }));
    const [whole, pieced, source] = [new Y.Doc(), new Y.Doc(), new Y.Doc({ gc })];
    for (const step of before) edit(docs, step);
    for (const receiver of [whole, pieced]) pull(receiver, docs[0]);
    for (const step of after) edit(docs, step);
    for (const doc of docs) pull(source, doc);

    const update = Y.encodeStateAsUpdate(source, Y.encodeStateVector(whole));
    Y.applyUpdate(whole, update);
    const pieces = piecesOf(update, pieceBytes);
    pieces.forEach((piece, i) => {
      checkUpdate(piece);
      Y.applyUpdate(pieced, piece);
      expect(pieced.store.pendingStructs).toBeNull();
      if (i < pieces.length - 1) expect(Y.decodeUpdate(piece).ds.clients.size).toBe(0);
    });
    expect(pieced.store.pendingDs).toBeNull();
    expect(contentOf(pieced)).toEqual(contentOf(whole));
    expect(Y.equalSnapshots(Y.snapshot(pieced), Y.snapshot(whole))).toBe(true);
    splits += pieces.length - 1;
  };
  const prefix = fc.oneof(fc.constant([]), edits);
  fc.assert(fc.property(clients, prefix, edits, fc.boolean(), fc.nat(200), check), {
    numRuns: 300,
  });
  expect(splits).toBeGreaterThan(300);
});

test('only an item that is too large makes a piece too large, and only the last says so', () => {
  const doc = new Y.Doc();
  doc.getArray('array').push([300, 300, 300, 5000, 300, 300].map((it) => new Uint8Array(it)));
  const pieces = [...splitUpdate(Y.encodeStateAsUpdate(doc), 1000)];
  expect(pieces.map(({ piece, last }) => [Math.floor(piece.length / 100), last])).toEqual([
    [9, false],
    [50, false],
    [6, true],
  ]);
});

test('an update with a gap keeps it', () => {
  const [doc, copy, updates] = [new Y.Doc(), new Y.Doc(), []];
  doc.on('update', (update) => updates.push(update));
  for (let i = 0; i < 6; i++) doc.getArray('array').push([new Uint8Array(40).fill(i)]);
  const [missing] = updates.splice(2, 1);
  for (const piece of piecesOf(Y.mergeUpdates(updates), 100)) Y.applyUpdate(copy, piece);
  expect(copy.getArray('array').length).toBe(2);
  Y.applyUpdate(copy, missing);
  expect(contentOf(copy)).toEqual(contentOf(doc));
});
