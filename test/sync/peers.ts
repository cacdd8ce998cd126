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
