// A stack that peers start from, and calls that use every op. log-v2-stack.yjs holds their result, so neither may change.

import { LayerStack } from 'texpatch/layers';
import { invert, Stroke } from 'texpatch/paint';
import { SharedStack } from 'texpatch/sync/layers';
import * as Y from 'yjs';
import { noise, positions } from '../support/images.ts';

export function startStack(patcher) {
  const maps = {
    color: { width: 150, height: 70 },
    roughness: { format: 'r8unorm', width: 75, height: 35 },
  };
  const stack = new LayerStack(patcher, { maps });
  const start = stack.add({ name: 'Start' });
  start.surface.write(noise(40, 30, 1));
  start.addMask().fill([99], { x: 9, y: 9, width: 9, height: 9 });
  return stack;
}

export function stackPeerOf(patcher, id, options) {
  const [stack, doc, errors] = [startStack(patcher), new Y.Doc(), []];
  doc.clientID = id;
  const shared = new SharedStack(stack, doc, {
    onError: (error) => errors.push(error),
    ...options,
  });
  return { stack, doc, shared, errors };
}

export async function everyCall(stack, history, commit) {
  const source = stack.patcher.createSource(noise(12, 9, 2));
  const rect = { x: 60, y: 20, width: 30, height: 20 };
  const [start] = stack.layers;
  let [dirt, group, saved] = [];
  for (const call of [
    () => (dirt = stack.add({ name: 'Dirt "1"', blend: 'multiply', blends: { roughness: 'add' } })),
    () => dirt.surface.apply(source, { x: 60, y: 60, blend: 'over' }),
    () => dirt.surfaces.roughness.applyMany(source, positions(3, 75, 35, 1)),
    () => (group = stack.addGroup({ index: 0, passThrough: true })),
    () =>
      stack
        .addFill({ parent: group, color: [9, 99, 199, 255] })
        .addMask({ value: 0 })
        .fill([200], rect),
    () => stack.move(dirt, { parent: group }),
    () => {
      const stroke = new Stroke(Object.values(dirt.surfaces), {
        size: 9,
        color: [200, 50, 0, 255],
      });
      for (const x of [5, 70, 140]) stroke.to({ x, y: x / 3 });
      stroke.end();
    },
    () => Object.assign(dirt, { alphaLocked: true, opacity: 0.7 }),
    () => dirt.surface.fill([0, 255, 0, 128], rect, { blend: 'over' }),
    () => stack.duplicate(group).layers[1].surfaces.roughness.clear(),
    () => {
      saved = start.surface.save({ x: 0, y: 0, width: 8, height: 8 });
      invert(start.surface);
    },
    () => start.surface.restore(saved),
    () => history.revert(start.surface, { x: 20, y: 0, width: 130, height: 70 }),
    () => start.removeMask(),
    () => stack.merge([group]).surface.write(noise(5, 5, 3), { x: 100 }),
    () => stack.remove(stack.layers[1].layers[0]),
    () => start.addMask().fill([50], { x: 0, y: 20, width: 20, height: 9 }),
    () => Object.assign(start, { name: 'Last', clipped: true }),
  ]) {
    call();
    await commit();
  }
}

const PROPERTIES = [
  'kind',
  'name',
  'visible',
  'opacity',
  'blend',
  'blends',
  'clipped',
  'alphaLocked',
  'colors',
];

/** All that peers must agree on, with texels as hashes. */
export async function pictureOf(stack) {
  const hash = async (surface) =>
    surface &&
    Buffer.from(await crypto.subtle.digest('SHA-1', await surface.read())).toString('hex');
  const describe = async (layer) => ({
    ...Object.fromEntries(PROPERTIES.map((key) => [key, layer[key]])),
    texels: await Promise.all([layer.mask, ...Object.values(layer.surfaces ?? {})].map(hash)),
    layers: await Promise.all(layer.layers?.map(describe) ?? []),
  });
  return Promise.all([...stack.layers.map(describe), ...Object.values(stack.outputs).map(hash)]);
}
