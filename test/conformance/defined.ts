// `defineBlend`. Each definition compiles kernels of its own, so the cases make few.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, solid } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';

const returning = (value) => `fn blend(s: vec4f, d: vec4f) -> vec4f { return ${value}; }`;

/** `d − s` of all four channels, through names that the kernels have too, before or after minifying. */
const MINUS = `
  const K = 1.0;
  const ONE = vec4f(K);
  struct Brush { ab: vec4f }
  fn f(a: vec4f) -> Brush { return Brush(a * ONE); }
  fn aa(main: Brush) -> vec4f { return main.ab; }
  ${returning('d - aa(f(s))')} // No newline follows.`;

const BROKEN =
  '// The fault is in line 3.\nfn blend(s: vec4f, d: vec4f) -> vec4f {\n  return q;\n}';

/** Fades an 8-bit image towards `d − s`. */
function subtract({ data }, source, weight = () => 1) {
  for (let i = 0; i < data.length; i++)
    data[i] = Math.round(data[i] - Math.min(source.data[i], data[i]) * weight(i >> 2));
}

const blendKernels = ({ kernels }) => kernels.filter((it) => it.startsWith('texpatch blend'));

export const defined = {
  async 'one works at once, and then like a built-in blend'({ rig, patcher, meter }) {
    const [wall, decal] = [rig.surface(noise(9, 8)), rig.source(noise(9, 8, 2))];
    const compiled = patcher.defineBlend('minus', MINUS);
    wall.fill([200, 210, 220, 230], { x: 0, y: 0, width: 9, height: 4 });
    wall.gpu.apply(decal.gpu, { blend: 'minus' });
    subtract(wall.cpu, decal.cpu);
    wall.apply(decal, { x: 6, blend: 'over' });
    await wall.check();
    await compiled;

    const many = meter.during(() => {
      for (let i = 0; i < 50; i++) wall.gpu.apply(decal.gpu, { y: 7, blend: 'minus' });
      patcher.submit();
    });
    assert.deepEqual([blendKernels(many).length, many.pipelines], [1, 0]);

    const mask = rig.source(noise(9, 8, 3, 'r8unorm'));
    const faded = rig.surface(noise(9, 8));
    const fading = { blend: 'minus', opacity: 0.8, mask: mask.gpu };
    const weight = (texel) => (0.8 * mask.cpu.data[texel]) / 255;
    faded.gpu.apply(decal.gpu, fading);
    subtract(faded.cpu, decal.cpu, weight);
    const texels = await faded.gpu.read();
    assert.isAtMost(Math.max(...faded.cpu.data.map((it, i) => Math.abs(it - texels[i]))), 1);

    // With other blends it is part of the general kernel, which compiles soonest for floats.
    for (const alpha of ['straight', 'data']) {
      const mixed = rig.surface({ ...noise(9, 8, 1, 'rgba32float'), alpha });
      const work = meter.during(() => {
        mixed.apply(decal, { x: 2, blend: 'screen' });
        mixed.gpu.apply(decal.gpu, fading);
        patcher.submit();
      });
      assert.lengthOf(blendKernels(work), 1);
      const { data } = mixed.cpu;
      data.set(data.map((it, i) => it - (decal.cpu.data[i] / 255) * weight(i >> 2)));
      assert.isBelow(Math.min(...data), 0);
      await mixed.check();
    }
  },

  async 'a name may be defined again, or be a built-in one, for later calls of its patcher'({
    rig,
    patcher,
  }) {
    const [wall, dot] = [
      rig.surface(solid(4, 1, [9, 9, 9, 9])),
      rig.source(solid(1, 1, [1, 2, 3, 4])),
    ];
    wall.apply(dot, { blend: 'replace' });
    const first = patcher.defineBlend('replace', returning('s.abgr'));
    wall.gpu.apply(dot.gpu, { x: 1, blend: 'replace' });
    const second = patcher.defineBlend('replace', returning('vec4f(0.5, -1.0, 2.0, d.a)'));
    wall.gpu.apply(dot.gpu, { x: 2, blend: 'replace' });
    wall.gpu.apply(dot.gpu, { x: 3 });
    await Promise.all([first, second]);
    assert.deepEqual(
      [...(await wall.gpu.read())],
      [1, 2, 3, 4, 4, 3, 2, 1, 128, 0, 255, 9, 1, 2, 3, 4],
    );

    const other = rig.another();
    const theirs = other.surface(noise(1, 1));
    theirs.apply(other.source(dot.cpu), { blend: 'replace' });
    await theirs.check();
    other.patcher.destroy();
  },

  async 'WGSL that does not compile rejects with its line, and only its patches are skipped'({
    rig,
    patcher,
  }) {
    const [wall, decal] = [rig.surface(noise(9, 8), { mips: true }), rig.source(noise(9, 8, 2))];
    const rejected = rejects(
      patcher.defineBlend('bad', BROKEN),
      'invalid-argument',
      /"bad".*line 3/,
    );
    // One submit comes before the answer, and one after it.
    for (const finish of [() => patcher.submit(), () => rejected]) {
      wall.apply(decal, { x: 2, blend: 'over' });
      wall.gpu.apply(decal.gpu, { blend: 'bad' });
      wall.apply(decal, { y: 3, blend: 'over' });
      await finish();
    }
    await wall.check();
    refuses(() => wall.gpu.apply(decal.gpu, { blend: 'bad' }), 'invalid-argument', /one of/);

    await rejects(patcher.defineBlend('odd', 'fn blend() {}'), 'invalid-argument', /s: vec4f/);
    await rejects(patcher.defineBlend(7, MINUS), 'invalid-argument', /^name/);
    await rejects(patcher.defineBlend('odd'), 'invalid-argument', /^code/);
  },

  async 'a name gets its last good meaning back, however many definitions fail'({ rig, patcher }) {
    const attempts = [1, 2, 3].map(() => patcher.defineBlend('over', BROKEN));
    await Promise.all(attempts.map((it) => rejects(it, 'invalid-argument')));
    const wall = rig.surface(noise(9, 8)).gpu;
    wall.apply(rig.source(noise(9, 8, 2)).gpu, { blend: 'over' });
    const expected = noise(9, 8);
    reference.apply(expected, noise(9, 8, 2), { blend: 'over' });
    assertTexels(await wall.read(), expected);
  },
};
