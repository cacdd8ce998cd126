// Strokes and filters among other calls: their order, their cost, undo, peers and refusals.

import { readFileSync } from 'node:fs';
import { History, Patcher } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as paint from 'texpatch/paint';
import {
  blur,
  filterKernels,
  hueSaturation,
  imageTipKernels,
  invert,
  levels,
  normalsFromHeights,
  Stroke,
  strokeKernels,
} from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { describe, expect } from 'vitest';
import * as Y from 'yjs';
import { runtimeOf } from '../../src/api/patcher.ts';
import { encodeEntry } from '../../src/sync/format.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise, solid } from '../support/images.ts';
import { draw, filter, SCRIBBLE, stroke } from '../support/painting.ts';
import { refuses, rejects } from '../support/rig.ts';
import { paintSample, SAMPLE_START } from '../sync/paint-sample.ts';
import { deliver, LOG, meet, peerOf } from '../sync/peers.ts';

const test = await useDawn();
const RED = [220, 40, 10, 255];
const START = noise(100, 80);
const besideMips = ({ kernels }) => kernels.filter((label) => !label.includes('mip')).length;

test('after prepare, no stroke or filter compiles anything', async ({ rig, patcher, meter }) => {
  await patcher.prepare([
    { kernels: strokeKernels },
    { kernels: imageTipKernels, filter: 'linear' },
    { kernels: filterKernels, opacity: 0.5 },
  ]);
  const { gpu: wall } = rig.surface(START);
  const { pipelines, dispatches } = meter.during(() => {
    for (const options of [
      {},
      { mode: 'blur' },
      { mode: 'flatten' },
      { tip: rig.source(noise(99, 99)).gpu },
    ])
      draw(wall, [[9, 9]], options);
    for (const each of [blur, invert, hueSaturation, normalsFromHeights])
      each(wall, { opacity: 0.5 });
    patcher.submit();
  });
  expect([pipelines, dispatches > 12]).toEqual([0, true]);
});

describe('order', () => {
  test('a read, a copy and a preview in mid-stroke see the dabs so far, and no more', async ({
    rig,
    patcher,
  }) => {
    const [wall, copy, expected] = [rig.surface(START), rig.surface(START), reference.crop(START)];
    const options = { size: 9, color: RED, curve: false };
    const [made, twin] = [new Stroke(wall.gpu, options), new reference.Stroke(expected, options)];
    wall.gpu.preview(rig.source(noise(90, 70, 2)).gpu);
    patcher.submit();
    for (const each of [made, twin]) for (const x of [5, 90]) each.to({ x, y: 30 });
    twin.end();
    copy.gpu.apply(wall.gpu);
    made.to({ x: 90, y: 30.2 });
    const read = wall.gpu.read();
    made.to({ x: 20, y: 70 });
    assertTexels(await read, expected);
    assertTexels(await copy.gpu.read(), expected);
  });

  test('a mask is read as it is when a dab first reaches a tile', async ({ rig }) => {
    const [wall, mask] = [rig.surface(START), rig.paged(noise(100, 80, 2, 'r8unorm'))];
    mask.fill([255], { x: 0, y: 0, width: 50, height: 50 });
    stroke(wall, SCRIBBLE, { mask, color: RED });
    mask.fill([0]);
    await wall.check();
  });

  test('cancel puts back the start of every mode, and end then does nothing', async ({
    rig,
    patcher,
  }) => {
    const wall = rig.paged(START, { mips: true });
    for (const mode of ['paint', 'smudge', 'blur']) {
      const made = new Stroke(wall.gpu, { mode, size: 20, spacing: 0.5 });
      for (const [x, y] of SCRIBBLE) made.to({ x, y });
      expect(await wall.gpu.read()).not.toEqual(START.data);
      made.to({ x: 50, y: 50 });
      made.cancel();
      made.end();
      patcher.submit();
      await wall.check();
    }
  });

  test('a commit between two points of one frame divides the stroke there', async ({ rig }) => {
    const wall = rig.surface(START);
    const history = new History(wall.gpu);
    const options = { size: 9, color: RED, curve: false };
    const [made, twin] = [new Stroke(wall.gpu, options), new reference.Stroke(wall.cpu, options)];
    for (const each of [made, twin]) for (const x of [5, 30]) each.to({ x, y: 30 });
    history.commit();
    for (const x of [50, 90]) made.to({ x, y: 40 });
    for (const each of [made, twin]) each.end();
    history.undo();
    await wall.check();
  });

  test('an undo in mid-stroke stays undone', async ({ rig }) => {
    const wall = rig.surface(START);
    const history = new History(wall.gpu);
    wall.gpu.fill(RED);
    history.commit();
    const made = new Stroke(wall.gpu, { size: 10, opacity: 0.1 });
    made.to({ x: 10, y: 10 });
    made.lift();
    expect([history.undo(), history.undo()]).toEqual([true, true]);
    made.to({ x: 12, y: 14 });
    made.destroy();
    const twin = new reference.Stroke(wall.cpu, { size: 10, opacity: 0.1 });
    twin.to({ x: 12, y: 14 });
    twin.end();
    await wall.check();
  });

  test('a stroke on three maps is one undo step', async ({ rig }) => {
    const starts = [START, noise(50, 40, 2, 'r8unorm'), noise(200, 160, 3)];
    const maps = starts.map((it) => rig.surface(it));
    const history = new History(maps.map(({ gpu }) => gpu));
    const targets = [
      { color: RED },
      { color: [30] },
      { color: [160, 128, 240, 255], blend: 'normal-map' },
    ];
    stroke(
      targets.map((it, i) => ({ ...it, surface: maps[i] })),
      SCRIBBLE,
      { size: 8, spacing: 0.5 },
    );
    expect([history.commit(), history.undo(), history.undoCount]).toEqual([true, true, 0]);
    for (const [i, { gpu }] of maps.entries()) assertTexels(await gpu.read(), starts[i]);
    history.redo();
    for (const map of maps) await map.check();
  });

  test('the original comes back from undo steps that have left the GPU', async ({
    rig,
    patcher,
  }) => {
    const { gpu: wall } = rig.surface(START);
    const history = new History(wall, { budget: 0 });
    wall.fill(RED, { x: 0, y: 0, width: 60, height: 80 });
    history.commit();
    patcher.submit();
    await history.settled();
    draw(wall, [[50, 40]], { mode: 'original', size: 200 });
    assertTexels(await wall.read(), START);
  });

  test('a defined blend paints, and one that does not compile paints nothing', async ({
    rig,
    patcher,
  }) => {
    const wall = rig.surface(solid(9, 9, [1, 2, 3, 255]));
    const bad = patcher.defineBlend('bad', 'fn blend(');
    draw(wall.gpu, [[4, 4]], { blend: 'bad' });
    wall.fill([10, 20, 30, 255], { x: 0, y: 0, width: 9, height: 5 });
    patcher.submit();
    await rejects(bad, 'invalid-argument');
    await wall.check();
    patcher.defineBlend('swap', 'fn blend(s: vec4f, d: vec4f) -> vec4f { return d.bgra; }');
    draw(wall.gpu, [[4, 4]], { blend: 'swap' });
    expect([...(await wall.gpu.read()).subarray(0, 4)]).toEqual([30, 20, 10, 255]);
  });

  test('a filter that takes several chunks equals one that takes one', async ({ rig, patcher }) => {
    const wall = rig.paged(noise(200, 150));
    runtimeOf(patcher).maxSide = 80;
    filter('blur', wall, { radius: 2, wrap: true });
    await wall.check();
  });
});

describe('cost', () => {
  test('a frame of 16 dabs of 512² takes 8 dispatches at most, and only its tiles', ({
    patcher,
    meter,
  }) => {
    const frames = [1024, 2048].map((height) => {
      const wall = patcher.createSurface({ width: 2048, height });
      const history = new History(wall);
      const made = new Stroke(wall, { size: 512, spacing: 0.02, curve: false });
      const costs = [0, 1].map((frame) =>
        meter.during(() => {
          for (let i = 0; i < 16; i++) made.to({ x: 300 + 10.24 * (16 * frame + i), y: 300 });
          patcher.submit();
        }),
      );
      history.destroy();
      wall.destroy();
      return costs;
    });
    for (const frame of frames.flat()) expect(besideMips(frame)).toBeLessThanOrEqual(8);
    const workgroups = (costs) => costs.map((it) => it.workgroups);
    expect(workgroups(frames[1])).toEqual(workgroups(frames[0]));
  });

  test('a long stroke on 65536² holds only its tiles, and its last frame costs what its first did', async ({
    patcher,
    meter,
  }) => {
    const map = new PagedSurface(patcher, { width: 65536, height: 65536, pageSize: 64 });
    const made = new Stroke(map, { size: 8, spacing: 1, curve: false });
    const before = meter.bytes;
    const costs = Array.from(
      { length: 100 },
      (_, i) =>
        meter.during(() => {
          made.to({ x: 40000 + 32 + 64 * i, y: 50016 });
          patcher.submit();
        }).workgroups,
    );
    expect(costs.at(-1)).toBe(costs[2]);
    expect(meter.bytes - before).toBeLessThan(16 * 2 ** 20);
    made.end();
    blur(map, { radius: 1 });
    // The blur reaches the rows of pages above and below, and no further.
    expect(map.pages().length).toBeLessThanOrEqual(3 * 102);
  });

  test('later strokes create nothing, and a surface frees an abandoned one', ({
    rig,
    patcher,
    meter,
  }) => {
    const { gpu: wall } = rig.surface(START);
    const once = () => meter.during(() => [draw(wall, SCRIBBLE), patcher.submit()]).created;
    once();
    expect(once()).toBe(0);
    const made = new Stroke(wall);
    made.to({ x: 5, y: 5 });
    wall.destroy();
    patcher.submit();
    refuses(() => made.to({ x: 9, y: 9 }), 'destroyed');
    made.cancel();
    const other = rig.surface(START).gpu;
    expect(meter.during(() => [draw(other, [[5, 5]]), patcher.submit()]).created).toBe(0);
  });
});

describe('refusals', () => {
  test('bad options name their fault, and change nothing', async ({ rig, patcher, device }) => {
    const wall = rig.surface(START);
    const [w, heights] = [wall.gpu, rig.surface(noise(9, 9, 1, 'r8unorm')).gpu];
    const other = new Patcher(device);
    const foreign = other.createSurface({ width: 4, height: 4 });
    for (const [call, words, code = 'invalid-argument'] of [
      [() => new Stroke({}), /surface/],
      [() => new Stroke([]), /one or more/],
      [() => new Stroke([w, w]), /again/],
      [() => new Stroke([w, heights], { mask: heights }), /again/],
      [() => new Stroke([w, foreign]), /another Patcher/, 'wrong-owner'],
      [() => new Stroke(w, { colour: RED }), /unknown key "colour"/],
      [() => new Stroke(w, { size: 0 }), /size is 0/],
      [() => new Stroke(w, { size: '9' }), /Number\(\)/],
      [() => new Stroke(w, { size: 9000 }), /8192/, 'limit'],
      [() => new Stroke([heights, w], { size: 1000, mode: 'raise' }), /size on/, 'limit'],
      [() => new Stroke(w, { flow: 2 }), /flow/],
      [() => new Stroke(w, { spacing: 0 }), /spacing/],
      [() => new Stroke(w, { hardness: Number.NaN }), /hardness/],
      [() => new Stroke(w, { color: [1, 2] }), /color/],
      [() => new Stroke(w, { jitter: 1 }), /jitter/],
      [() => new Stroke(w, { symmetry: { count: 0 } }), /symmetry.count/],
      [() => new Stroke(w, { mode: 'spray' }), /'smudge'/],
      [() => new Stroke(w, { mode: 'clone' }), /offset/],
      [() => new Stroke(w, { offset: { x: 1, y: 1 } }), /offset.*ignore/],
      [() => new Stroke(w, { mode: 'clone', source: heights }), /r8unorm/, 'format-mismatch'],
      [() => new Stroke(w, { mode: 'original' }), /History/, 'wrong-state'],
      [() => new Stroke(heights, { mode: 'erase' }), /no alpha/],
      [() => new Stroke({ surface: w, mode: 'erase', color: RED }), /color.*ignore/],
      [() => new Stroke(w, { mask: w }), /mask/, 'format-mismatch'],
      [() => new Stroke(w, { tip: heights }), /a Source/],
      [() => new Stroke(w, { tip: rig.source(START).gpu, hardness: 0 }), /hardness/],
      [() => new Stroke(w, { radius: 5 }), /'paint'.*size/],
      [() => new Stroke({ size: 5 }, w), /after the surface/],
      [() => levels(w, { black: 0.1, white: 0.9 }), /black.*integer/],
      [() => new Stroke(w).to({ x: Number.NaN, y: 0 }), /x is NaN/],
      [() => new Stroke(w).to({ x: 0, y: 0, pressure: 2 }), /pressure/],
      [() => new Stroke(w).to(3, 4), /\{ x, y, pressure \}/],
      [() => blur(w, { radius: -1 }), /radius/],
      [() => blur(w, { radius: 257 }), /256/, 'limit'],
      [() => blur(w, 2), /options/],
      [() => blur(w, { mask: w }), /mask/, 'format-mismatch'],
      [() => invert(w, { radius: 1 }), /unknown key/],
      [() => levels(w, { black: 200, white: 100 }), /outputBlack/],
      [() => hueSaturation(heights), /red, green and blue/, 'format-mismatch'],
      [() => normalsFromHeights(w, { heights }), /100 × 80/],
    ])
      refuses(call, code, words);
    other.destroy();
    patcher.submit();
    await wall.check();
  });

  test('a refused point leaves every surface, and the path, as they were', async ({ rig }) => {
    const wall = rig.surface(START);
    const small = rig.paged({ width: 400, height: 320 }, { budget: 64 * 64 * 4 });
    const options = { size: 1, curve: false };
    const made = new Stroke([wall.gpu, small.gpu], options);
    made.to({ x: 4, y: 4 });
    refuses(() => made.to({ x: 90, y: 4 }), 'limit', /budget/);
    refuses(() => made.to({ x: 4e6, y: 4 }), 'limit', /dabs/);
    made.to({ x: 9, y: 9 });
    made.end();
    refuses(() => made.to({ x: 1, y: 1 }), 'wrong-state');
    const twin = new reference.Stroke([wall.cpu, small.cpu], options);
    for (const at of [4, 9]) twin.to({ x: at, y: at });
    twin.end();
    await Promise.all([wall.check(), small.check()]);
  });
});

describe('sharing', () => {
  const expected = reference.crop(SAMPLE_START);
  new reference.History(expected);
  paintSample(reference, expected, (image) => image);

  test('a peer gets the bytes of every mode and filter, and undo takes them back', async ({
    patcher,
  }) => {
    const [a, b] = [1, 2].map((id) => peerOf(patcher, SAMPLE_START, id));
    paintSample(
      paint,
      a.shared,
      (image) => patcher.createSurface(image),
      (image) => patcher.createSource(image),
    );
    a.shared.commit();
    await meet(a, b);
    for (const { surface } of [a, b]) assertTexels(await surface.read(), expected);
    await a.shared.undo();
    await meet(a, b);
    assertTexels(await b.surface.read(), SAMPLE_START);
    expect([...a.errors, ...b.errors]).toEqual([]);
  });

  // The file holds that entry, in version 2 of the log. It is never rewritten.
  test('a stored log of strokes and filters opens', async ({ patcher }) => {
    const peer = peerOf(patcher, SAMPLE_START, 2);
    Y.applyUpdate(peer.doc, readFileSync(new URL('../sync/log-v2-paint.yjs', import.meta.url)));
    await peer.shared.settled();
    assertTexels(await peer.surface.read(), expected);
    expect(peer.errors).toEqual([]);
  });

  test("a peer's entry in mid-stroke goes under it, and a commit there splits it alike for all", async ({
    patcher,
  }) => {
    const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id));
    const options = { size: 12, opacity: 0.5, color: RED, curve: false };
    const under = reference.crop(START);
    reference.fill(under, [0, 0, 255, 255], { x: 0, y: 0, width: 50, height: 80 });
    const [made, twin] = [new Stroke(a.shared, options), new reference.Stroke(under, options)];
    for (const each of [made, twin]) for (const x of [10, 40]) each.to({ x, y: 20 });
    b.shared.fill([0, 0, 255, 255], { x: 0, y: 0, width: 50, height: 80 });
    b.shared.commit();
    deliver(b, a);
    await a.shared.settled();
    for (const each of [made, twin]) each.to({ x: 20, y: 24 });
    twin.end();
    assertTexels(await a.surface.read(), under);
    a.shared.commit();
    made.to({ x: 90, y: 20 });
    made.end();
    a.shared.commit();
    await meet(a, b);
    expect(await b.surface.read()).toEqual(await a.surface.read());
    expect(await b.surface.read()).not.toEqual(under.data);
  });

  test('a cancelled stroke leaves nothing in the draft, and other edits stay', async ({
    patcher,
  }) => {
    const { shared, surface } = peerOf(patcher, START, 1);
    const made = new Stroke(shared);
    made.to({ x: 9, y: 9 });
    made.cancel();
    expect(shared.commit()).toBe(false);
    const second = new Stroke(shared);
    second.to({ x: 9, y: 9 });
    shared.fill(RED);
    second.cancel();
    assertTexels(await surface.read(), solid(100, 80, RED));
  });

  test('what peers could not draw is refused, and a bad entry is skipped', async ({ patcher }) => {
    const { shared, surface, doc, errors } = peerOf(patcher, START, 1);
    refuses(() => new Stroke(surface), 'wrong-state', /shared/);
    refuses(() => blur(surface), 'wrong-state', /shared/);
    refuses(
      () => new Stroke(shared, { mask: patcher.createSource(noise(4, 4, 1, 'r32float')) }),
      'format-mismatch',
    );
    refuses(() => new Stroke(shared, { hardness: 2 }), 'invalid-argument');
    refuses(() => blur(shared, { radius: -1 }), 'invalid-argument');
    expect(shared.commit()).toBe(false);
    const begin = {
      call: 'stroke',
      values: { stroke: 0, base: { width: 100, height: 80 }, size: 9 },
    };
    const dabs = (...numbers) => ({
      call: 'dabs',
      values: { stroke: 0, dabs: Float32Array.from(numbers) },
    });
    const good = dabs(5, 5, 9, 1, 0, 5, 5);
    for (const ops of [
      [good],
      [begin, good, dabs(5, 5, 9999, 1, 0, 5, 5)],
      [begin, dabs(Number.NaN, 5, 9, 1, 0, 5, 5)],
      [{ call: 'filter', values: { name: 'melt' } }],
    ])
      doc.getArray(LOG).push([encodeEntry({ width: 100, height: 80, hashes: [], ops })]);
    await shared.settled();
    assertTexels(await surface.read(), START);
    expect(errors.map(({ code }) => code)).toEqual(new Array(4).fill('bad-entry'));
  });
});
