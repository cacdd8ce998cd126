// `mask` and `clip`.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, solid } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { BLENDS } from './commands.ts';
import { forEachTwin, generate, shownOn, texelOf } from './drawing.ts';
import { blendTexel } from './oracle.ts';

const CLIP = { x: 59, y: 2, width: 9, height: 5 };
const GREEN = [9, 200, 77, 100];
const maskOf = (width, height, seed = 3) => noise(width, height, seed, 'r8unorm');

/** Patches of every path, across the border of two tiles. They all share the general kernel. */
function paintAll(wall, decal, options) {
  for (const [i, blend] of BLENDS.entries()) wall.apply(decal, { x: 3 * i, blend, ...options });
  wall.apply(decal, { x: 60.3, scale: 1.4, rotation: 1, antialias: true, ...options });
  wall.apply(decal, { x: -4, y: 6, wrap: true, opacity: 0.7, space: 'linear', ...options });
  wall.applyMany(decal, Int32Array.of(58, 1, 62, 3, -2, -2), { blend: 'over', ...options });
  wall.fill(GREEN, { x: 50, y: 3, width: 20, height: 2 }, options);
  wall.fill(GREEN, undefined, { blend: 'over', channels: 'ra', ...options });
}

async function painted(rig, start, options) {
  const wall = rig.surface(start);
  paintAll(wall, rig.source(noise(8, 7, 2)), options);
  await wall.check();
  return wall.gpu.read();
}

/** The texels of `inside` where `test(x, y)` holds, and elsewhere those of `outside`. */
const chosen = (test, inside, outside) =>
  generate(outside.width, outside.height, (x, y) =>
    texelOf(test(x, y) ? { ...outside, data: inside } : outside, x, y),
  );

export const masks = {
  async 'where a mask is 0 no byte changes, and where it is full it changes nothing'({ rig }) {
    const start = noise(80, 9);
    const unmasked = await painted(rig, start);
    const isFull = (x, y) => x < 70 && y < 8 && (x + 2 * y) % 3 > 0;
    for (const [format, none, full] of [
      ['r8unorm', 0, 255],
      ['r32float', -1, 2],
    ]) {
      const mask = rig.source(generate(70, 8, (x, y) => [isFull(x, y) ? full : none], format));
      assertTexels(await painted(rig, start, { mask }), chosen(isFull, unmasked, start));
    }
  },

  async 'no byte changes outside a clip, and those inside are as without it'({ rig }) {
    const start = noise(80, 9);
    const isInside = (x, y) => x >= 59 && x < 68 && y >= 2 && y < 7;
    assertTexels(
      await painted(rig, start, { clip: { ...CLIP, id: 7 } }),
      chosen(isInside, await painted(rig, start), start),
    );
  },

  async 'a mask multiplies opacity, within 1 of the formula'({ rig }) {
    const start = generate(16, 16, (x, y) => [16 * x, 250, 16 * y, 255]);
    const [decal, mask] = [noise(16, 16, 2), generate(16, 16, (x, y) => [16 * y + x], 'r8unorm')];
    const wall = rig.surface(start);
    wall.apply(rig.source(decal), { blend: 'over', opacity: 0.8, mask: rig.source(mask) });
    await wall.check();
    const unit = (image, x, y) => texelOf(image, x, y).map((it) => it / 255);
    const truth = generate(
      16,
      16,
      (x, y) => {
        const style = { blend: 'over', opacity: (0.8 * (16 * y + x)) / 255 };
        return blendTexel(unit(decal, x, y), unit(start, x, y), style).map((it) => 255 * it);
      },
      'rgba32float',
    );
    const texels = await wall.gpu.read();
    assert.isBelow(Math.max(...truth.data.map((it, i) => Math.abs(it - texels[i]))), 0.51);
  },

  ...forEachTwin('takes every kind of mask, with mips and undo', async ({ rig }, make) => {
    const sparse = rig.paged({ width: 200, height: 9, format: 'r8unorm' });
    sparse.fill([200], { x: 64, y: 0, width: 9, height: 7 });
    const decal = rig.source(noise(8, 7, 2));
    for (const mask of [
      rig.source(maskOf(66, 5)),
      rig.source(noise(90, 20, 3, 'r32float')),
      rig.surface(maskOf(80, 9)),
      rig.paged(maskOf(70, 9)),
      sparse,
    ]) {
      const wall = make(noise(80, 9), { mips: { levels: 2 } });
      const history = new History(wall.gpu);
      paintAll(wall, decal, { mask });
      paintAll(wall, decal, { mask, clip: CLIP });
      await wall.check();
      history.undo();
      assertTexels(await wall.gpu.read(), noise(80, 9));
    }
  }),

  async 'masks and sources of bytes and of floats go on a float surface'({ rig }) {
    for (const format of ['r8unorm', 'r32float']) {
      const wall = rig.surface(noise(20, 9, 1, 'r32float'));
      const mask = rig.source(noise(15, 9, 3, format));
      wall.apply(rig.source(noise(20, 9, 2)), { blend: 'add', mask });
      wall.fill([-3], undefined, { opacity: 0.5, mask });
      await wall.check();
    }
  },

  ...forEachTwin('is its own mask, as it was before the call', async (_, make) => {
    const wall = make(maskOf(80, 9));
    wall.applyMany(wall, Int32Array.of(3, 1, 5, -2), { mask: wall });
    wall.fill([77], undefined, { mask: wall, blend: 'multiply' });
    await wall.check();
  }),

  async 'a mask that is edited between patches is read as it is at each'({ rig }) {
    const [wall, decal] = [rig.surface(noise(80, 9)), rig.source(noise(80, 9, 2))];
    const source = rig.source(maskOf(80, 9));
    for (const mask of [rig.surface(maskOf(80, 9)), rig.paged(maskOf(80, 9))]) {
      // Both surfaces have an open batch, which a later patch must not join.
      mask.fill([90], CLIP);
      wall.fill(GREEN, undefined, { mask, blend: 'over' });
      mask.fill([0], CLIP);
      wall.apply(decal, { mask, blend: 'multiply', channels: 'rb' });
      mask.fill([255], { ...CLIP, x: 55 });
      wall.fill([200, 1, 2, 30], undefined, { mask, blend: 'screen' });
      mask.gpu.preview(source.gpu);
      rig.patcher.submit();
      wall.fill(GREEN, undefined, { mask, opacity: 0.3 });
    }
    wall.fill(GREEN, undefined, { mask: source, blend: 'overlay' });
    source.cpu = maskOf(80, 9, 4);
    source.gpu.update(source.cpu.data);
    wall.fill(GREEN, undefined, { mask: source, blend: 'difference' });
    source.gpu.destroy();
    await wall.check();
  },

  async 'sources and masks in more textures than a batch can bind'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(20, 9));
    const pairs = [1, 2, 3, 4, 5].map((i) => [
      rig.surface(noise(9, 9, i)),
      rig.surface(maskOf(20, 9, i)),
    ]);
    patcher.submit();
    // With three units taken, a source and a mask that are both new do not fit.
    wall.fill(GREEN, undefined, { mask: pairs[4][1], blend: 'over' });
    for (const [i, [decal, mask]] of pairs.entries())
      wall.apply(decal, { x: 2 * i, mask, channels: 'rga' });
    const { kernels } = meter.during(() => patcher.submit());
    assert.lengthOf(
      kernels.filter((it) => it.startsWith('texpatch blend')),
      3,
    );
    await wall.check();
  },

  ...forEachTwin('previews through a mask as that was at the call', async ({ rig }, make) => {
    const [wall, mask] = [make(noise(80, 9)), rig.surface(maskOf(66, 9))];
    const decal = rig.source(noise(20, 7, 2));
    const options = { x: 55, blend: 'over', clip: { ...CLIP, height: 9 } };
    wall.gpu.preview(decal.gpu, { ...options, mask: mask.gpu });
    const before = reference.crop(mask.cpu);
    mask.fill([0]);
    wall.fill(GREEN, CLIP);
    const expected = reference.preview(wall.cpu, decal.cpu, { ...options, mask: before });
    assertTexels(await shownOn(rig, wall.gpu), expected);
    await wall.check();
    // A preview that misses its mask shows nothing.
    wall.gpu.preview(decal.gpu, { x: 66, mask: mask.gpu });
    assertTexels(await shownOn(rig, wall.gpu), wall.cpu);
  }),

  'what misses the clip or the mask makes no page and no step'({ rig }) {
    const { gpu: wall } = rig.paged({ width: 256, height: 64 });
    const history = new History(wall);
    const [decal, mask] = [noise(9, 9), maskOf(60, 60)].map((it) => rig.source(it).gpu);
    wall.apply(decal, { x: 60, mask });
    wall.apply(decal, { clip: CLIP });
    wall.applyMany(decal, Int32Array.of(0, 0, 99, 0), { clip: { ...CLIP, width: 0 } });
    wall.applyMany(decal, new Int32Array(0), { from: [], mask });
    wall.fill(GREEN, undefined, { mask: rig.source(maskOf(0, 9)).gpu });
    assert.deepEqual([history.undoCount, wall.gpuBytes], [0, 0]);
    wall.fill(GREEN, undefined, { mask });
    assert.deepEqual([history.undoCount, wall.gpuBytes], [1, 64 * 64 * 4]);
  },

  'a mask takes a brush but no more dispatches, and a clip takes neither'({ rig, patcher, meter }) {
    const [wall, decal] = [rig.surface(noise(80, 9)).gpu, rig.source(noise(8, 7)).gpu];
    const mask = rig.source(maskOf(80, 9)).gpu;
    const kernelsOf = (options) =>
      meter.during(() => {
        wall.applyMany(decal, Int32Array.of(58, 1, 62, 3), { blend: 'over', ...options });
        patcher.submit();
      }).kernels;
    const plain = kernelsOf({});
    assert.notInclude(plain.join(), 'brush');
    const masked = kernelsOf({ mask });
    assert.include(masked.join(), 'brush');
    assert.lengthOf(masked, plain.length);
    assert.deepEqual(kernelsOf({ clip: CLIP }), plain);
    assert.deepEqual(kernelsOf({ mask: undefined, clip: undefined, as: undefined }), plain);
  },

  async 'a mask that will not do is refused, and changes nothing'({ rig }) {
    const wall = rig.surface(noise(8, 8));
    const other = rig.another();
    const gone = rig.source(solid(8, 8, [9], 'r8unorm')).gpu;
    gone.destroy();
    for (const [mask, code, words] of [
      [rig.source(noise(8, 8, 1, 'rg8unorm')).gpu, 'format-mismatch', /r8unorm or r32float/],
      [wall.gpu, 'format-mismatch', /mask/],
      [maskOf(8, 8), 'invalid-argument', /^mask .*createSource/],
      [other.source(maskOf(8, 8)).gpu, 'wrong-owner', /^The mask/],
      [gone, 'destroyed'],
    ]) {
      refuses(() => wall.gpu.apply(wall.gpu, { mask }), code, words);
      refuses(() => wall.gpu.fill(GREEN, undefined, { mask }), code, words);
    }
    other.patcher.destroy();
    await wall.check();

    const [wide, mask] = ['rgba8unorm', 'r8unorm'].map(
      (format) => rig.paged({ width: 20000, height: 1, format }).gpu,
    );
    refuses(() => wide.fill(GREEN, undefined, { mask }), 'limit', /clip/);
    assert.strictEqual(wide.gpuBytes, 0);
    wide.fill(GREEN, undefined, { mask, clip: { x: 19990, y: 0, width: 9, height: 1 } });
  },
};
