// Adding, moving, copying and merging layers, and undoing that.

import { History, Patcher } from 'texpatch';
import { LayerHistory, LayerStack } from 'texpatch/layers';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise, random } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { checkStack, imageOf, smallStack, stateOf } from '../support/stacks.ts';

const test = await useDawn();
const allIn = ({ layers }) => layers?.flatMap((it) => [it, ...allIn(it)]) ?? [];
const names = ({ layers }) => layers.map((it) => it.name).join('');

/** Makes one random change. */
function change(stack, next) {
  const pick = (list) => list[Math.floor(next() * list.length)];
  const all = allIn(stack);
  const layer = pick(all);
  const parent = pick([stack, ...all.filter((it) => it.layers)]);
  const place = { parent, index: Math.floor(next() * parent.layers.length) };
  const paint = (surface) =>
    surface?.write(noise(40, 30, pick([1, 2, 3]), surface.format), {
      x: 130 * next(),
      y: -20 * next(),
    });
  const adds = [
    () => paint(stack.add(place).surface),
    () => paint(stack.add({ ...place, clipped: true }).surface),
    () => stack.addFill({ ...place, color: [250, 100, 0, 90] }),
    () => stack.addGroup({ ...place, passThrough: next() < 0.5 }),
  ];
  const changes = [
    () => paint(layer.surface ?? layer.mask),
    () => paint(layer.addMask({ value: pick([0, 128, 255]) })),
    () => layer.removeMask(),
    () => layer.surface?.clear(),
    () => Object.assign(layer, { visible: !layer.visible }),
    () => Object.assign(layer, { clipped: !layer.clipped }),
    () => Object.assign(layer, { maskEnabled: !layer.maskEnabled, name: `${next()}` }),
    () => Object.assign(layer, { opacity: pick([0, 0.5, 1]) }),
    () => Object.assign(layer, { blend: pick(['over', 'multiply', 'erase', 'replace']) }),
    () => layer.layers && Object.assign(layer, { passThrough: !layer.passThrough }),
    () => [layer, ...allIn(layer)].includes(parent) || stack.move(layer, place),
    () => stack.duplicate(layer),
    () => stack.merge((layer.parent ?? stack).layers.slice(0, 2)),
    () => stack.remove(layer),
  ];
  pick(all.length < 4 ? adds : all.length < 10 ? [...adds, ...changes] : changes)();
}

for (const seed of [1, 2, 3])
  test(`random changes all show, and are undone and redone exactly (seed ${seed})`, async ({
    patcher,
  }) => {
    const [stack, next] = [smallStack(patcher, { height: 12 }), random(seed)];
    // With the last, old steps move to the host.
    const history = new LayerHistory(stack, { budget: seed === 3 ? 0 : undefined });
    const states = [await stateOf(stack)];
    while (states.length < 40) {
      do change(stack, next);
      while (next() < 0.3);
      if (!history.commit()) continue;
      await checkStack(stack);
      states.push(await stateOf(stack));
    }
    change(stack, next);
    history.discard();
    for (const [step, wanted] of [
      ...states
        .toReversed()
        .map((it) => ['undo', it])
        .slice(0, -1),
      ...states.map((it) => ['redo', it]),
    ]) {
      expect(
        JSON.stringify(await stateOf(stack)) === JSON.stringify(wanted),
        `${step} at ${history.undoCount}`,
      ).toBe(true);
      history[step]();
    }
  });

test('a merge and a copy keep the picture', async ({ patcher }) => {
  const stack = smallStack(patcher);
  const add = (seed, options) => {
    const layer = stack.add(options);
    layer.surface.write(noise(90, 70, seed), { x: 12 * seed, y: 6 * seed });
    return layer;
  };
  const lower = [add(1, { name: 'a' }), add(2, { blend: 'screen', opacity: 0.5 })];
  const run = [add(3, { name: 'b', blend: 'multiply', opacity: 0.8 }), add(4, { clipped: true })];
  run[0].addMask({ value: 99 }).fill([250], { x: 50, y: 50, width: 30, height: 30 });
  const group = stack.addGroup({ name: 'c', blend: 'overlay' });
  add(5, { parent: group });
  const picture = await imageOf(stack.output);
  const copy = stack.duplicate(group);
  stack.remove(group);
  for (const layers of [lower, run.toReversed(), [copy]]) {
    stack.merge(layers);
    assertTexels(await stack.output.read(), picture);
  }
  expect(names(stack)).toBe('abc');
  expect(stack.layers.map(({ kind, blend }) => `${kind} ${blend}`)).toEqual([
    'paint over',
    'paint multiply',
    'paint overlay',
  ]);
});

test('layers go where they are told, and a removed one comes back as itself', async ({
  patcher,
}) => {
  const stack = smallStack(patcher);
  const history = new LayerHistory(stack);
  const [a, b, c] = [...'abc'].map((name) => stack.add({ name }));
  const group = stack.addGroup({ name: 'g', index: 1 });
  stack.move(a, { index: 2 });
  expect(names(stack)).toBe('gbac');
  stack.move(c, { parent: group });
  stack.move(b, { parent: group, index: 0 });
  expect([names(stack), names(group), b.parent, a.parent]).toEqual(['ga', 'bc', group, undefined]);
  history.commit();
  stack.remove(group);
  refuses(() => b.surface.fill([1, 1, 1, 1]), 'wrong-state', /was removed/);
  refuses(() => Object.assign(b, { opacity: 0 }), 'wrong-state', /"b" was removed/);
  history.undo();
  expect(stack.layers[0].layers[0]).toBe(b);
  b.surface.fill([1, 1, 1, 1]);
  await checkStack(stack);
});

test('a given output starts as the first layer, and keeps the picture when the stack ends', async ({
  patcher,
}) => {
  const images = { color: noise(100, 70), rough: noise(50, 35, 2, 'r8unorm') };
  const [color, rough] = Object.values(images).map((it) => patcher.createSurface(it));
  const stack = new LayerStack(patcher, {
    maps: { color: { output: color }, rough: { output: rough } },
  });
  expect([stack.width, names(stack), stack.output]).toEqual([100, 'Background', color]);
  assertTexels(await stack.layers[0].surface.read(), images.color);
  assertTexels(await rough.read(), images.rough);
  stack.addFill({ colors: { rough: [40] } });
  stack.destroy();
  expect(new Set(await rough.read())).toEqual(new Set([40]));
  rough.fill([0]);
  refuses(() => stack.add(), 'destroyed', /layer stack/);
});

test('what cannot be done is refused, and changes nothing', async ({ patcher, device, meter }) => {
  const stack = smallStack(patcher);
  const [low, group, high] = [stack.add(), stack.addGroup({ clipped: true }), stack.add()];
  let inner = group;
  for (let depth = 1; depth < 15; depth++) inner = stack.addGroup({ parent: inner });
  const [history, other] = [new LayerHistory(stack), new Patcher(device)];
  const live = meter.live.size;
  for (const [call, code, words] of [
    [() => stack.add({ blend: 'normal' }), 'invalid-argument', /pass 'over', which/],
    [() => new History(stack.output), 'wrong-state', /undo with a LayerHistory/],
    [() => stack.add({ passThrough: true }), 'invalid-argument', /unknown key "passThrough"/],
    [() => stack.add({ blends: { colour: 'over' } }), 'invalid-argument', /unknown key "colour"/],
    [() => stack.add({ index: 4 }), 'invalid-argument', /index/],
    [() => stack.add({ parent: low }), 'invalid-argument', /parent/],
    [() => stack.addFill({}), 'invalid-argument', /color is missing/],
    [() => stack.addGroup({ parent: inner }), 'limit', /groups in groups/],
    [() => Object.assign(low, { opacity: 50 }), 'invalid-argument', /opacity/],
    [() => low.addMask({ value: 0.5 }), 'invalid-argument', /value/],
    [() => stack.move(group, { parent: inner }), 'invalid-argument', /not within the layer/],
    [() => stack.merge([low, high]), 'invalid-argument', /neighbours/],
    [() => stack.merge([group, high]), 'invalid-argument', /the base of "Group" too/],
    [() => stack.remove(0), 'invalid-argument', /a layer/],
    [() => new LayerHistory(stack), 'wrong-state', /has a history already/],
    [() => smallStack(patcher, { width: 70_000 }), 'limit', /width/],
    [
      () => smallStack(patcher, { output: stack.output, mips: true }),
      'invalid-argument',
      /mips .* none along with output/,
    ],
    [() => smallStack(patcher, { maps: ['color'] }), 'invalid-argument', /maps/],
    [() => smallStack(patcher, { output: stack.output }), 'wrong-state', /shows a LayerStack/],
    [() => smallStack(other, { output: low.surface }), 'invalid-argument', /a Surface or/],
    [
      () => smallStack(patcher, { maps: { a: {}, b: { format: 'rgb' } } }),
      'invalid-argument',
      /format/,
    ],
  ])
    refuses(call, code, words);
  expect(() => Object.assign(low.blends, { color: 'multiply' })).toThrow(TypeError);
  await patcher.settled();
  patcher.submit();
  expect([history.undoCount, meter.live.size]).toEqual([0, live]);
  while (allIn(stack).length < 1024) stack.add();
  refuses(() => stack.duplicate(low), 'limit', /number of layers/);
  other.destroy();
});

test('revert reaches the first texels, even past steps that the budget has dropped', async ({
  patcher,
}) => {
  const stack = smallStack(patcher);
  const { surface } = stack.add();
  surface.write(noise(100, 60, 1));
  const first = await surface.read();
  const history = new LayerHistory(stack, { budget: 0, hostBudget: 0 });
  for (let i = 0; i < 4; i++) {
    surface.fill([i, 9, 9, 255]);
    history.commit();
    patcher.submit();
    await history.settled().then(() => patcher.settled());
  }
  expect([history.undoCount < 4, history.originalBytes > 0]).toEqual([true, true]);
  const rects = [0, 70].map((x) => ({ x, y: 0, width: 70 + x, height: 100 }));
  expect(rects.map((rect) => history.revert(surface, rect))).toEqual([true, true]);
  expect(await surface.read()).toEqual(first);
  refuses(() => history.revert(stack.output), 'invalid-argument');
});

test('watch tells once of a burst of changes to the layers, and not of paint', async ({
  patcher,
}) => {
  const stack = smallStack(patcher);
  let calls = 0;
  const stop = stack.watch(() => calls++);
  const layer = stack.add();
  layer.opacity = 0.5;
  await stack.output.read();
  layer.surface.fill([1, 2, 3, 4]);
  await stack.output.read();
  stack.remove(layer);
  stop();
  await stack.output.read();
  expect(calls).toBe(1);
});
