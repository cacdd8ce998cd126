// Every way to paint, on a layer: each must leave the texels that it leaves on a plain surface.

import { History } from 'texpatch';
import { LayerHistory } from 'texpatch/layers';
import { UvMesh } from 'texpatch/mesh';
import { blur, invert, Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise, solid } from '../support/images.ts';
import { ball, FRONT } from '../support/meshes.ts';
import { refuses } from '../support/rig.ts';
import { checkStack, imageOf, smallStack, twinsOf } from '../support/stacks.ts';

const test = await useDawn();
const mesh = new UvMesh(ball());
const DECAL = { ...FRONT, position: [0, 0, 1], size: 1.2, blend: 'over' };

function stroke(
  surface,
  options,
  points = [
    { x: 20, y: 80 },
    { x: 70, y: 50 },
    { x: 145, y: 70 },
  ],
) {
  const made = new Stroke(surface, { size: 24, hardness: 0.5, ...options });
  for (const point of points) made.to(point);
  made.end();
}

const WAYS = {
  patches(surface, source) {
    surface.apply(source, {
      x: 50,
      y: 40,
      rotation: 0.4,
      scale: 2,
      filter: 'linear',
      blend: 'over',
    });
    surface.applyMany(source, Int32Array.of(-5, -5, 120, 55, 60, 60), { blend: 'multiply' });
    surface.apply(surface, { x: 30, y: -20, blend: 'over' });
  },
  'save and restore'(surface, source) {
    const saved = surface.save({ x: 10, y: 10, width: 130, height: 70 });
    surface.apply(source, { x: 110, y: 50, scale: 2 });
    surface.restore(saved);
  },
  strokes(surface) {
    stroke(surface, { color: [200, 30, 60, 220] });
    stroke(surface, { mode: 'clone', offset: { x: -10, y: -40 } });
    stroke(surface, { mode: 'smudge', spacing: 0.5 });
  },
  filters(surface) {
    blur(surface, { radius: 3 });
    invert(surface, { rect: { x: 0, y: 0, width: 70, height: 30 } });
  },
  'a mesh'(surface, source) {
    mesh.project(surface, source, DECAL);
    stroke(surface, { mesh, size: 0.4, color: [9, 200, 9, 255] }, [
      { position: [-0.5, 0, 0.8] },
      { position: [0.5, 0.3, 0.8] },
    ]);
    mesh.pad(surface, { padding: 3 });
  },
};

for (const [name, paint] of Object.entries(WAYS))
  test(`${name}, with undo`, async ({ patcher }) => {
    const stack = smallStack(patcher);
    // So that the layer's slots do not lie as its tiles do.
    stack.add().surface.fill([9, 9, 200, 255], { x: 60, y: 0, width: 10, height: 70 });
    const { surface } = stack.add({ opacity: 0.9 });
    const [plain, source] = [
      patcher.createSurface({ width: 150, height: 100 }),
      patcher.createSource(noise(30, 20)),
    ];
    for (const it of [surface, plain]) it.write(noise(50, 50, 2), { x: 5, y: 5 });
    const [history, start] = [new LayerHistory(stack), await imageOf(plain)];
    for (const it of [surface, plain]) paint(it, source);
    const painted = await imageOf(plain);
    assertTexels(await surface.read(), painted);
    await checkStack(stack);
    history.undo();
    assertTexels(await surface.read(), start);
    expect(surface.bounds).toEqual({ x: 0, y: 0, width: 64, height: 64 });
    history.redo();
    assertTexels(await surface.read(), painted);
    await checkStack(stack);
  });

test('locked alpha stays, however a layer is painted, and its colour is mixed by the paint alone', async ({
  patcher,
}) => {
  const layer = smallStack(patcher).add();
  const start = noise(150, 100);
  layer.surface.write(start);
  layer.alphaLocked = true;
  const alphas = (data) => data.filter((_, i) => i % 4 === 3);
  layer.surface.fill([10, 20, 30, 128], undefined, { blend: 'over' });
  reference.fill(start, [10, 20, 30, 128], undefined, { blend: 'atop' });
  assertTexels(await layer.surface.read(), start);
  const source = patcher.createSource(noise(30, 20));
  for (const way of ['patches', 'strokes', 'filters']) WAYS[way](layer.surface, source);
  mesh.project(layer.surface, source, DECAL);
  stroke(layer.surface, { mode: 'erase' });
  layer.surface.write(noise(9, 9));
  layer.surface.fill([0, 0, 0, 0], undefined, { channels: 'a' });
  const texels = await layer.surface.read();
  expect(alphas(texels)).toEqual(alphas(start.data));
  expect(texels).not.toEqual(start.data);
});

test('a mask is its first value where it is not painted: to a read, a stroke, a saved rectangle and a History', async ({
  patcher,
}) => {
  const stack = smallStack(patcher);
  const mask = stack.addFill({ color: [255, 0, 0, 255] }).addMask({ value: 200 });
  const start = solid(150, 100, [200], 'r8unorm');
  const plain = patcher.createSurface(start);
  assertTexels(await mask.read(), start);
  const [history, saved] = [new History(mask), mask.save()];
  for (const it of [mask, plain]) {
    stroke(it, { color: [0] });
    it.fill([0], { x: 130, y: 0, width: 9, height: 9 });
  }
  assertTexels(await mask.read(), await imageOf(plain));
  await checkStack(stack);
  history.undo();
  assertTexels(await mask.read(), start);
  history.redo();
  mask.clear();
  assertTexels(await mask.read(), start);
  mask.fill([7]);
  mask.restore(saved);
  assertTexels(await mask.read(), start);
  await checkStack(stack);
});

test('previews on a layer and a mask show under the layers above, in the texture alone, and take no lasting memory', async ({
  rig,
  patcher,
}) => {
  const stack = smallStack(patcher, { mips: true });
  const [layer, top] = [stack.add(), stack.add({ opacity: 0.5 })];
  layer.surface.write(noise(40, 40, 2));
  top.surface.write(noise(100, 30, 3), { x: 20, y: 50 });
  const mask = top.addMask();
  const [decal, hole] = [noise(50, 50, 4), noise(30, 30, 5, 'r8unorm')];
  async function expectShown(at, holeAt) {
    await checkStack(stack);
    patcher.submit();
    const shown = [await rig.peek(stack.output.texture), await rig.peek(stack.output.texture, 1)];
    const twins = await twinsOf(stack.layers);
    if (at) reference.apply(twins[0].image, decal, at);
    if (holeAt) reference.apply(twins[1].mask, hole, holeAt);
    const levels = reference.mips(reference.flatten(twins, stack));
    for (const level of [0, 1]) assertTexels(shown[level], levels[level]);
  }
  const source = patcher.createSource(decal);
  for (const at of [
    { x: 30, y: 30 },
    { x: 90, y: 40 },
  ]) {
    layer.surface.preview(source, at);
    await expectShown(at);
    top.opacity /= 2;
    layer.surface.fill([1, 2, 3, 200], { x: 35, y: 35, width: 9, height: 9 });
    await expectShown(at);
  }
  mask.preview(patcher.createSource(hole), { x: 50, y: 50 });
  await expectShown({ x: 90, y: 40 }, { x: 50, y: 50 });
  expect([layer.surface.bounds.width, mask.bounds.width]).toEqual([64, 0]);
  layer.surface.clearPreview();
  await expectShown(undefined, { x: 50, y: 50 });
  top.removeMask();
  await expectShown();
});

test('an undo under a preview keeps none of it', async ({ patcher }) => {
  const stack = smallStack(patcher);
  const [{ surface }, history] = [stack.add(), new LayerHistory(stack)];
  surface.write(noise(40, 40));
  const painted = await imageOf(surface);
  surface.preview(patcher.createSource(noise(30, 30, 2)));
  patcher.submit();
  history.undo();
  patcher.submit();
  expect(surface.bounds.width).toBe(0);
  history.redo();
  assertTexels(await surface.read(), painted);
});

test('one stroke paints the maps of a material, and an output is a source with the layers as they are', async ({
  patcher,
}) => {
  const stack = smallStack(patcher, {
    maps: { color: {}, roughness: { format: 'r8unorm', width: 75, height: 50 } },
  });
  const { surfaces } = stack.add();
  const copy = patcher.createSurface({ width: 150, height: 100 });
  stroke(
    [
      { surface: surfaces.color, color: [255, 0, 0, 255] },
      { surface: surfaces.roughness, color: [90, 90, 90, 255] },
    ],
    {},
  );
  copy.apply(stack.output);
  const before = await imageOf(surfaces.color);
  surfaces.color.clear();
  assertTexels(await copy.read(), reference.flatten([{ image: before }], stack));
  expect((await stack.outputs.roughness.read())[25 * 75 + 35]).toBe(90);
  await checkStack(stack);
  refuses(() => stack.output.fill([0, 0, 0, 0]), 'wrong-state', /shows a LayerStack/);
  refuses(() => surfaces.color.edit(undefined, () => {}), 'wrong-state', /no texture of its own/);
  refuses(() => surfaces.color.destroy(), 'wrong-state', /stack.remove/);
});

test('a stroke paints back what a layer and a mask were when their history began', async ({
  patcher,
}) => {
  const stack = smallStack(patcher);
  const layer = stack.add();
  layer.surface.write(noise(50, 50));
  const surfaces = [layer.surface, layer.addMask({ value: 99 })];
  const starts = await Promise.all(surfaces.map(imageOf));
  const history = new LayerHistory(stack);
  for (const [i, surface] of surfaces.entries()) {
    for (const value of [7, 8]) {
      surface.fill([value, 0, 0, 255]);
      history.commit();
    }
    stroke(surface, { mode: 'original', size: 400, hardness: 1 }, [{ x: 75, y: 50 }]);
    assertTexels(await surface.read(), starts[i]);
  }
});
