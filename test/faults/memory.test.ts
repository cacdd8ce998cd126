import { setImmediate } from 'node:timers/promises';
import { History, Patcher } from 'texpatch';
import { LayerHistory, LayerStack } from 'texpatch/layers';
import { PagedSurface } from 'texpatch/paged';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { afterAll, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { requestDevice } from '../support/device.ts';
import { assertTexels, noise, positions } from '../support/images.ts';
import { Meter } from '../support/meter.ts';
import { Rig, refuses, rejects } from '../support/rig.ts';

const device = await requestDevice(gpu);
const meter = new Meter(device);
// Work that uses refused memory is invalid, and WebGPU says so.
device.pushErrorScope('validation');
afterAll(() => device.destroy());

/** Decides which allocations to refuse. They become invalid objects, as truly refused ones are. */
let refuse = () => false;
let refusal = null;
for (const [method, spoil] of [
  ['createTexture', { sampleCount: 3 }],
  ['createBuffer', { usage: 0 }],
]) {
  const create = device[method].bind(device);
  device[method] = (descriptor) => {
    if (!descriptor.label || !refuse(descriptor.label)) return create(descriptor);
    refusal = { message: 'Out of memory.' };
    return create({ ...descriptor, ...spoil });
  };
}
const answers = [];
const pop = device.popErrorScope.bind(device);
device.popErrorScope = () => {
  const error = refusal;
  refusal = null;
  const answer = pop().then((real) => real ?? error);
  answers.push(answer);
  return answer;
};
const answersArrive = () => Promise.all(answers.splice(0)).then(() => setImmediate());

test('a surface that truly does not fit is reported, and the others go on', async () => {
  const rig = new Rig(gpu, device, meter);
  const wall = rig.surface(noise(70, 70));
  const huge = rig.patcher.createSurface({ width: 8192, height: 8192, format: 'rgba32float' });
  wall.apply(rig.source(noise(9, 9)), { blend: 'over' });
  await rejects(huge.read({ rect: { x: 0, y: 0, width: 1, height: 1 } }), 'out-of-memory');
  refuses(() => huge.fill([0, 0, 0, 0]), 'out-of-memory', /does not exist/);
  huge.destroy();
  await wall.check();
  rig.patcher.destroy();
});

test('a refused source or page is reported, and a later one works', async () => {
  const patcher = new Patcher(device);
  const paged = new PagedSurface(patcher, { width: 9, height: 9, label: 'map' });
  const decal = noise(9, 9);
  refuse = (label) => label.includes('atlas');
  const source = patcher.createSource(decal);
  await rejects(patcher.settled(), 'out-of-memory', /atlas/);
  refuses(() => paged.apply(source), 'out-of-memory', /source/);

  refuse = (label) => label.includes('map');
  paged.apply(patcher.createSource(decal));
  patcher.submit();
  await answersArrive();
  refuses(() => patcher.submit(), 'out-of-memory', /cancelled/);
  expect(paged.pages()).toEqual([]);

  refuse = () => false;
  paged.apply(patcher.createSource(decal));
  assertTexels(await paged.read(), decal);
  patcher.destroy();
});

test('a refused source that is destroyed at once still takes the later submits with it', async () => {
  const patcher = new Patcher(device);
  const start = noise(9, 9);
  const wall = patcher.createSurface(start);
  refuse = (label) => label === 'brief';
  const brief = patcher.createSurface({ width: 4, height: 4, label: 'brief' });
  refuse = () => false;
  wall.apply(brief);
  brief.destroy();
  patcher.submit();
  wall.fill([1, 2, 3, 4]);
  patcher.submit();
  await rejects(patcher.settled(), 'out-of-memory', /cancelled/);
  assertTexels(await wall.read(), start);
  patcher.destroy();
});

test('a joined read falls with its frame, and so does a surface that the frame was to fill', async () => {
  const patcher = new Patcher(device);
  const start = noise(9, 9);
  const wall = patcher.createSurface(start);
  const copy = patcher.createSurface(wall.texture);
  wall.fill([1, 2, 3, 4]);
  const read = wall.read({ submit: false });
  refuse = (label) => label.includes('readback');
  patcher.submit();
  refuse = () => false;
  await rejects(read, 'out-of-memory', /cancelled/);
  await rejects(copy.read(), 'out-of-memory', /does not exist/);
  assertTexels(await wall.read(), start);
  patcher.destroy();
});

/** A new page and a submit, 200 times with no await. The GPU refuses one of the pages. */
function pagesInOneGo(refused) {
  const patcher = new Patcher(device);
  const map = new PagedSurface(patcher, { width: 200 * 64, height: 1, pageSize: 64 });
  refuse = (label) => label.endsWith(`at ${64 * refused}, 0`);
  for (let page = 0; page < 200; page++) {
    map.fill([9, 9, 9, 9], { x: 64 * page, y: 0, width: 64, height: 1 });
    patcher.submit();
  }
  refuse = () => false;
  return map;
}

test('in a long run of submits, a refusal among the last 64 is taken back', async () => {
  const map = pagesInOneGo(136);
  await rejects(map.patcher.settled(), 'out-of-memory', /cancelled/);
  expect(await map.read()).toEqual(new Uint8Array(200 * 256).fill(9, 0, 136 * 256));
  map.patcher.destroy();
});

test('in a long run of submits, an earlier refusal ends the patcher', async () => {
  const map = pagesInOneGo(135);
  await rejects(map.patcher.settled(), 'out-of-memory', /has ended/);
  await rejects(map.read(), 'out-of-memory', /has ended/);
  map.patcher.destroy();
});

const DECAL = noise(40, 40, 2);
const BRUSH = { x: 30, y: 90, blend: 'over', scale: 0.4, filter: 'linear' };
const stamps = (count, seed) => (twin, source) =>
  twin.applyMany(source, positions(count, 300, 200, seed), { blend: 'over' });

/** Each is one submit. The first runs with memory to spare. */
const FRAMES = [
  stamps(1, 1),
  stamps(2, 2),
  'undo',
  stamps(30, 3),
  (twin, source) => twin.apply(source, BRUSH),
  'undo',
  'undo',
  'redo',
  (twin) => twin.apply(twin, { x: 5, y: 3, blend: 'cutout' }),
  'undo',
];

/** Plays the frames without a pause, refusing one allocation. Returns the frame that asked for it. */
async function playRefusing(nth, make, budget) {
  const rig = new Rig(gpu, device, meter);
  Object.assign(rig.tuning, { cpuEntries: 20, atlasSide: 64 });
  const { patcher } = rig;
  const twin = make(rig);
  const source = rig.source(DECAL);
  const history = new History(twin.gpu, { budget });
  const model = new reference.History(twin.cpu);
  const previewAt = (frame) => ({ x: 20 * frame, y: 50 });
  const states = [];
  let fell;
  let left = nth;
  for (const [index, frame] of FRAMES.entries()) {
    states.push({ image: reference.crop(twin.cpu), steps: model.undoCount });
    refuse = () => {
      if (index === 0 || left-- !== 0) return false;
      fell = index;
      return true;
    };
    if (typeof frame === 'function') frame(twin, source);
    for (const each of [history, model]) each[typeof frame === 'function' ? 'commit' : frame]();
    twin.gpu.preview(source.gpu, previewAt(index));
    patcher.submit();
    if (index === 0) await patcher.settled();
  }
  refuse = () => false;

  if (fell !== undefined) {
    let cancelled;
    await rejects(
      patcher.settled().catch((error) => {
        cancelled = /cancelled/.test(error.message);
        throw error;
      }),
      'out-of-memory',
    );
    // A refused spill cancels nothing.
    const { image, steps } = cancelled ? states[fell] : { image: twin.cpu, steps: model.undoCount };
    twin.cpu = reference.crop(image);
    await twin.check();
    expect(history.undoCount).toBe(steps);
    if (twin.gpu.texture) {
      const shown = reference.preview(twin.cpu, DECAL, previewAt(FRAMES.length - 1));
      assertTexels(await rig.peek(twin.gpu.texture), shown);
    }
    twin.apply(source, BRUSH);
    await twin.check();
    const edited = twin.cpu;
    while (history.undo());
    twin.cpu = states[0].image;
    await twin.check();
    while (history.redo());
    twin.cpu = edited;
    await twin.check();
  }
  patcher.destroy();
  expect(meter.live.size).toBe(0);
  return fell;
}

for (const [name, make, budget] of [
  ['a surface', (rig) => rig.surface(noise(300, 200)), Infinity],
  [
    'an sRGB surface that spills',
    (rig) => rig.surface(noise(300, 200, 1, 'rgba8unorm-srgb')),
    600_000,
  ],
  [
    'pages with mips',
    (rig) => rig.paged({ width: 300, height: 200 }, { pageSize: 128, mips: true }),
    Infinity,
  ],
]) {
  test(`whichever allocation is refused, texels and undo steps stay whole: ${name}`, async () => {
    let nth = 0;
    while ((await playRefusing(nth, make, budget)) !== undefined) nth += nth < 8 ? 1 : 5;
    expect(nth).toBeGreaterThan(4);
  });
}

test("a refusal waits for the caller's encoder, and a cancelled save says so", async () => {
  const rig = new Rig(gpu, device, meter);
  const { patcher } = rig;
  const start = noise(70, 70, 1, 'bgra8unorm');
  const wall = patcher.createSurface({ ...start, mips: true });
  const saved = wall.save();
  refuse = (label) => label.includes('scratch');
  wall.apply(wall, { x: 1, blend: 'over' });
  const encoder = device.createCommandEncoder();
  patcher.encode(encoder);
  refuse = () => false;
  await answersArrive();
  wall.fill([1, 1, 1, 1]);
  patcher.encode(encoder);
  device.queue.submit([encoder.finish()]);
  patcher.submitted();

  await rejects(wall.read(), 'out-of-memory', /cancelled/);
  refuses(() => wall.restore(saved), 'out-of-memory', /not saved/);
  assertTexels(await wall.read({ level: 1 }), reference.mips(start)[1]);
  patcher.destroy();
});

test('a stroke whose memory is refused stops, and cancel takes back the part that was drawn', async () => {
  const patcher = new Patcher(device);
  const start = noise(1280, 64);
  const wall = patcher.createSurface(start);
  const stroke = new Stroke(wall, { size: 8, spacing: 1, curve: false });
  stroke.to({ x: 9, y: 30 });
  patcher.submit();
  await answersArrive();

  refuse = (label) => label.includes('stroke');
  stroke.to({ x: 1270, y: 30 });
  patcher.submit();
  await answersArrive();
  refuse = () => false;
  refuses(() => patcher.submit(), 'out-of-memory', /cancelled/);
  refuses(() => stroke.to({ x: 9, y: 9 }), 'out-of-memory', /stroke/);
  expect(await wall.read()).not.toEqual(start.data);
  stroke.cancel();
  assertTexels(await wall.read(), start);
  patcher.destroy();
});

test("refused tiles take a stack's paint, structure and history back to its last good submit", async () => {
  const patcher = new Patcher(device);
  const stack = new LayerStack(patcher, { width: 1024, height: 1024 });
  const [history, low] = [new LayerHistory(stack), stack.add()];
  const [start, rect] = [noise(70, 70), { x: 0, y: 0, width: 70, height: 70 }];
  low.surface.write(start);
  history.commit();
  patcher.submit();
  await patcher.settled();
  const shown = { ...start, data: await stack.output.read({ rect }) };

  refuse = (label) => label.includes('(tiles)');
  stack.add().surface.fill([1, 2, 3, 4]);
  stack.remove(low);
  patcher.submit();
  refuse = () => false;
  await rejects(patcher.settled(), 'out-of-memory', /cancelled/);
  expect([stack.layers.length, stack.layers[0] === low, history.undoCount]).toEqual([1, true, 1]);
  assertTexels(await low.surface.read({ rect }), start);
  assertTexels(await stack.output.read({ rect }), shown);
  stack.add().surface.fill([1, 2, 3, 255]);
  expect(new Set(await stack.output.read({ rect }))).toEqual(new Set([1, 2, 3, 255]));
  history.undo();
  assertTexels(await stack.output.read({ rect }), shown);
  patcher.destroy();
});
