import { SharedSurface } from 'texpatch/sync';
import * as Y from 'yjs';

export const LOG = 'texpatch/surface/main';

/** A peer with a document of its own. Of concurrent entries, those of the lower id come first. */
export function peerOf(patcher, start, id, options) {
  const doc = new Y.Doc();
  doc.clientID = id;
  const surface = patcher.createSurface(start);
  const errors = [];
  const onError = (error) => errors.push(error);
  const shared = new SharedSurface(surface, doc, { onError, ...options });
  return { doc, surface, shared, errors };
}

export const deliver = (from, to) =>
  Y.applyUpdate(to.doc, Y.encodeStateAsUpdate(from.doc, Y.encodeStateVector(to.doc)));

const settle = (peers) => Promise.all(peers.map(({ shared }) => shared.settled()));

/** Lets every peer hear of all that the others did, and draw it. */
export async function meet(...peers) {
  await settle(peers);
  for (const from of peers) for (const to of peers) deliver(from, to);
  await settle(peers);
}

export const checkpointsIn = (doc, name = 'surface/main') =>
  doc
    .getArray(`texpatch/checkpoints/${name}`)
    .toArray()
    .filter((bytes) => bytes[0] === 0).length;

/** The texel that the nth dot paints, in a colour that no other has. */
export const dot = (n, width) => [
  [n % 256, n >> 8, 77, 255],
  { x: n % width, y: Math.floor(n / width), width: 1, height: 1 },
];

/** Commits a dot for each number from `first` up to `end`. */
export function paintDots({ shared, surface }, first, end) {
  for (let n = first; n < end; n++) {
    shared.fill(...dot(n, surface.width));
    shared.commit();
  }
}
