// What a stack takes in memory and in work, and stacks that are too large for one texture or one dispatch.

import { LayerHistory, LayerStack } from 'texpatch/layers';
import { PagedSurface } from 'texpatch/paged';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { checkStack, smallStack } from '../support/stacks.ts';

const test = await useDawn();
const MIB = 2 ** 20;
const composited = ({ kernels }) => kernels.filter((it) => it.includes('composite')).length;

test('a layer takes memory where it is painted, and gives it back', async ({ patcher }) => {
  const stack = new LayerStack(patcher, { width: 1024, height: 1024 });
  const history = new LayerHistory(stack);
  const layer = stack.add();
  stack.addFill({ color: [1, 2, 3, 4] }).addMask();
  history.commit();
  expect(stack.gpuBytes).toBe(0);
  layer.surface.fill([9, 9, 9, 9]);
  expect(stack.gpuBytes).toSatisfy((bytes) => bytes >= 4 * MIB && bytes < 10 * MIB);
  const freedBy = async (change) => {
    change();
    patcher.submit();
    await patcher.settled();
    return stack.gpuBytes === 0;
  };
  expect(await freedBy(() => history.undo())).toBe(true);
  expect(await freedBy(() => history.redo())).toBe(false);
  expect(await freedBy(() => stack.remove(layer))).toBe(true);
  expect(history.gpuBytes).toBeGreaterThanOrEqual(4 * MIB);
});

test('hiding a layer composites its own tiles, a name none, and a steady frame creates nothing', async ({
  patcher,
  meter,
}) => {
  const stack = new LayerStack(patcher, { width: 1024, height: 1024 });
  stack.add().surface.fill([1, 2, 3, 255]);
  const layer = stack.add();
  layer.surface.fill([9, 9, 9, 99], { x: 60, y: 0, width: 10, height: 10 });
  const frame = (change) =>
    meter.during(() => {
      change();
      patcher.submit();
    });
  frame(() => {});
  await patcher.settled();
  const live = meter.live.size;
  // A tile is 32 workgroups.
  expect(frame(() => Object.assign(layer, { visible: false }))).toMatchObject({
    dispatches: 1,
    workgroups: 2 * 32,
  });
  expect(frame(() => Object.assign(layer, { name: 'a', opacity: 0.5 })).dispatches).toBe(0);
  expect(
    composited(frame(() => layer.surface.fill([1, 1, 1, 1], { x: 0, y: 0, width: 9, height: 9 }))),
  ).toBe(0);
  expect(meter.live.size).toBe(live);
});

test('layers in more textures than a dispatch binds are gathered, in rounds if need be', async ({
  rig,
  patcher,
  meter,
}) => {
  const stack = new LayerStack(patcher, { width: 2048, height: 2048 });
  const rect = { x: 0, y: 0, width: 150, height: 70 };
  const twins = [];
  // Each hidden layer fills a texture of the pool, so that the next one lies in another.
  for (const [i, rows] of [4, 12, 32, 32, 32, 0].entries()) {
    const layer = stack.add({ opacity: 0.5 });
    const [image, mask] = [noise(150, 70, i + 1), noise(150, 70, i + 9, 'r8unorm')];
    layer.surface.write(image);
    layer.addMask().write(mask);
    twins.push({ image, mask, opacity: 0.5 });
    for (const _ of [0, 1])
      stack
        .add({ visible: false })
        .surface.fill([1, 1, 1, 1], { ...rect, width: 2048, height: 64 * rows });
  }
  const expected = reference.flatten(twins, rect);
  assertTexels(await stack.output.read({ rect }), expected);
  const redraw = () =>
    meter.during(() => {
      for (const opacity of [1, 0.5]) stack.layers[0].opacity = opacity;
      patcher.submit();
    });
  expect(redraw().dispatches).toBe(2);
  rig.tuning.scratchBytes = 1;
  rig.tuning.batchEntries = 100;
  expect(composited(redraw())).toBe(3);
  assertTexels(await stack.output.read({ rect }), expected);

  const history = new LayerHistory(stack);
  const stroke = new Stroke(stack.layers[0].surface, { size: 40 });
  for (const x of [10, 70, 140]) stroke.to({ x, y: 60 });
  stroke.end();
  history.undo();
  assertTexels(await stack.output.read({ rect }), expected);
});

test("past the device's limit the output has pages, and only where a layer shows", async ({
  patcher,
}) => {
  const stack = new LayerStack(patcher, { width: 40_000, height: 100, mips: { levels: 2 } });
  const [low, high] = [noise(90, 60), noise(90, 60, 2)];
  const rect = { x: 32_720, y: 20, width: 90, height: 60 };
  stack.add().surface.write(low, { x: rect.x, y: rect.y });
  stack.add({ blend: 'multiply' }).surface.write(high, { x: rect.x, y: rect.y });
  const expected = reference.flatten([{ image: low }, { image: high, blend: 'multiply' }], rect);
  assertTexels(await stack.output.read({ rect }), expected);
  const half = { x: rect.x / 2, y: 10, width: 45, height: 30 };
  assertTexels(await stack.output.read({ rect: half, level: 1 }), reference.mips(expected)[1]);
  expect(stack.output.pages()).toHaveLength(2);
});

test('a paged output must have the budget for all of itself', async ({ patcher }) => {
  const paged = (budget) =>
    new PagedSurface(patcher, { width: 150, height: 100, pageSize: 64, budget });
  refuses(() => smallStack(patcher, { output: paged(20_000) }), 'limit', /budget/);
  const stack = smallStack(patcher, { output: paged(60_000) });
  stack.addFill({ color: [1, 2, 3, 4] });
  await checkStack(stack);
});
