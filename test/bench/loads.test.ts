import { afterAll, expect, test } from 'vitest';
import { brushOf, penFrames } from '../../bench/inputs/pen.ts';
import { listLoads } from '../../bench/loads/index.ts';
import { layerGrowthLoads } from '../../bench/loads/layers.ts';
import { paintGrowthLoads } from '../../bench/loads/painting.ts';
import { sizesFor } from '../../bench/loads/scale.ts';
import { measure } from '../../bench/measure/measure.ts';
import { Rig } from '../../bench/measure/rig.ts';
import { labelOf } from '../../bench/report/results.ts';
import { gpu } from './dawn.ts';

const rig = await Rig.open(gpu);
afterAll(() => rig.device.destroy());
const session = { gpu, rig, samples: 1, roundMs: 1e-6 };

// One frame of the brush will do: a whole stroke is run below.
const small = listLoads({ side: 256, huge: 512, curves: false, peers: [] }, rig.info).map((load) =>
  load.name === 'brush' ? { ...load, counted: 0, fewest: 1 } : load,
);

test.for(small.filter(({ mode }) => mode !== 'dry'))(
  'on $name, every contender is exact but fixed-function blending',
  async (load) => {
    const entries = load.entries();
    expect(entries[0].name).toBe('texpatch');
    for (const entry of entries) {
      const { contender, error, check, sustained, batches } = await measure(session, load, entry);
      expect(error, contender).toBeUndefined();
      expect(check.texels).toBeGreaterThanOrEqual(128 ** 2);
      const inexact = contender === 'instanced quads' && /\/over|brush/.test(load.name);
      expect(check.wrong > 0, contender).toBe(inexact);
      expect(sustained.samples).toBe(1);
      expect(batches, contender).toBe(load.name === 'storm/history' ? 8 : 1);
    }
  },
);

test.for([
  ['sweep/brush/side/256', { batches: 8, dispatches: expect.toSatisfy((count) => count > 0) }],
  ['sweep/blur/2', {}],
  ['sweep/layers/hide/512', {}],
  ['sweep/layers/sparse', {}],
])('%s is exact', async ([wanted, more]) => {
  const load = [paintGrowthLoads, layerGrowthLoads]
    .flatMap((loads) => loads({ side: 256, huge: 512 }))
    .find(({ name }) => name === wanted);
  const found = await measure(session, load, load.entries()[0]);
  expect(found).toMatchObject({ check: { wrong: 0 }, ...more });
});

test('a frame of the pen has 16 dabs, give or take one', () => {
  const counts = penFrames(brushOf(512), 16384, 30, 4).map(({ dabs }) => dabs.length / 4);
  expect(counts.filter((count) => Math.abs(count - 16) > 1)).toEqual([]);
  expect(counts.reduce((a, b) => a + b) / counts.length).toBeCloseTo(16, 0);
});

test('a js/ load is encoded at full size, and has no output and no time on the GPU', async () => {
  const load = small.find(({ name }) => name === 'js/mixed');
  expect(load.detail).toMatch(/^5,000 × 32² on 8192², 64 sources/);
  const found = await measure(session, load, load.entries()[0]);
  expect(Object.keys(found).sort()).toEqual(['batches', 'bytes', 'commands', 'contender', 'js']);
  expect(found.commands).toBeGreaterThan(0);
});

const card = { name: 'card', software: false, timestamps: true, maxSide: 16384 };
const loadsOn = (adapter) =>
  listLoads({ ...sizesFor(adapter, false), curves: true, peers: [] }, adapter);

test('a GPU gets the sizes that the targets are set for', () => {
  const loads = loadsOn(card);
  expect(loads.filter(({ full }) => !full)).toEqual([]);
  expect(Object.fromEntries(loads.map(({ name, detail }) => [name, detail]))).toMatchObject({
    'large/replace': '1 × 4096² on 8192², replace',
    'large/save': '4096² of 8192²',
    'scatter/over': '10,000 × 64² on 8192², over',
    'storm/replace': '100,000 × 64² on 8192², replace',
    'stroke/over': '2,048 × 256² on 8192², over',
    million: '1,000,000 × 64² on 8192², replace',
    calls: '10,000 × 64² on 8192², replace, a call each',
    strips: '3840×2160, from a 256² wall',
    brush: '16 dabs of 512² on 16384², a soft Stroke, pressure, history, mips',
    'stamp/16384': '1 × 50² on 16384², replace, history, mips',
    'sweep/count/over/1000000': '1,000,000 × 64² on 8192², over',
  });
});

test('a label gives the count that a batch really has', () => {
  const labelOn = (adapter) => labelOf(loadsOn(adapter).find(({ name }) => name === 'million'));
  expect(labelOn(card)).toBe('million (1,000,000 × 64² on 8192²)');
  expect(labelOn({ ...card, software: true })).toBe('million (scaled to 15,625 × 64² on 1024²)');
});

test.for([
  ['a GPU', card],
  ['a software adapter', { ...card, software: true, maxSide: 8192 }],
])('%s copies a storm patch by patch, but not a million', ([, adapter]) => {
  const on = (wanted) =>
    loadsOn(adapter)
      .find(({ name }) => name === wanted)
      .entries()
      .map(({ name }) => name);
  expect(on('storm/replace')).toContain('copy per patch');
  expect(on('million')).toEqual(['texpatch', 'instanced quads']);
});
