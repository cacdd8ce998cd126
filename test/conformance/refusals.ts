// Every call with each of its arguments spoiled in turn, beside a control that passes.

import { assert } from 'chai';
import { History, PatchError, Patcher } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import { requestDevice } from '../support/device.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';

const RECT = { x: 1, y: 1, width: 2, height: 2 };
const STYLE = {
  ...{ from: RECT, blend: 'over', threshold: 9, opacity: 0.5, tint: [1, 2, 3, 4], channels: 'rg' },
  ...{ scale: [2, 3], rotation: 1, filter: 'linear', wrap: true, space: 'linear' },
  ...{ origin: 'center', antialias: true, normalFormat: 'gl' },
};
const NEVER_RIGHT = [Number.NaN, '1', null, Symbol('odd'), 1n, Promise.resolve()];

/** Copies of the arguments, each with one value at any depth replaced, or one unknown key added to options. */
function* spoiled(value) {
  const plain = value?.constructor === Object;
  // Rectangles and images, which have a width, may have keys of the caller's own.
  if (plain && !value.width) yield { ...value, colur: 1 };
  for (const key of plain || Array.isArray(value) ? Object.keys(value) : []) {
    for (const bad of [...NEVER_RIGHT, ...spoiled(value[key])]) {
      yield Object.assign(plain ? { ...value } : [...value], { [key]: bad });
    }
  }
}

function callsOn(patcher, wall, history) {
  const source = patcher.createSource(noise(4, 4));
  const mask = patcher.createSource(noise(4, 4, 1, 'r8unorm'));
  const strip = {
    x: 1,
    height: 3,
    source,
    u: 0,
    shade: 1,
    offset: 0,
    blend: 'cutout',
    threshold: 0,
  };
  const image = { width: 1, height: 1, format: 'r8unorm', data: new Uint8Array(1), components: 1 };
  const on = (object, method, ...args) => [method, (...given) => object[method](...given), args];
  return [
    on(wall, 'apply', source, { x: 1, y: 1, ...STYLE }),
    on(wall, 'preview', source, { x: 1, y: 1, ...STYLE }),
    on(wall, 'applyMany', source, Float32Array.of(1, 1), { ...STYLE, opacity: [1], rotation: [1] }),
    on(wall, 'applyMany', source, Int32Array.of(1, 1), { from: [RECT], tint: [[1, 2, 3, 4]] }),
    on(wall, 'fill', [1, 2, 3, 4], RECT, {
      blend: 'over',
      threshold: 9,
      opacity: 0.5,
      channels: 'rg',
      space: 'linear',
    }),
    on(wall, 'apply', mask, { as: 'gray', mask, clip: RECT }),
    on(wall, 'fill', [1, 2, 3, 4], RECT, { mask, clip: RECT }),
    on(wall, 'write', noise(1, 1), { x: 1, clip: RECT }),
    on(wall, 'edit', RECT, () => {}),
    on(wall, 'save', RECT),
    on(wall, 'restore', wall.save(RECT)),
    on(wall, 'paintStrips', [strip, strip]),
    on(wall, 'paintStrips', {
      sources: [source],
      x: [1],
      height: [3],
      u: [0],
      source: [0],
      shade: 1,
    }),
    on(wall, 'read', {
      rect: RECT,
      level: 0,
      into: new Uint8Array(16),
      submit: true,
      signal: new AbortController().signal,
      onProgress() {},
    }),
    on(wall, 'invalidate', RECT),
    on(wall, 'watch', () => {}),
    on(history, 'revert', RECT, { commit: true }),
    on(patcher.createSource(image), 'update', image),
    on(patcher, 'createSurface', { ...image, mips: true }),
    on(
      patcher,
      'createSurface',
      { width: 1, height: 1, data: new Uint8Array(4) },
      { mips: { levels: 1, filter: 'alpha' }, format: 'bgra8unorm', components: 3, alpha: 'data' },
    ),
    on(patcher, 'createSource', image, { components: 1 }),
    on(patcher, 'submit', {}),
    [
      'History',
      (...args) => new History(...args),
      [patcher.createSurface(image), { budget: 0, hostBudget: 0 }],
    ],
    [
      'PagedSurface',
      (...args) => new PagedSurface(...args),
      [patcher, { ...image, pageSize: 64, budget: 9 }],
    ],
    [
      'PagedSurface',
      (...args) => new PagedSurface(...args),
      [patcher, image, { pageSize: 64, budget: 9 }],
    ],
    ['Patcher', (...args) => new Patcher(...args), [patcher.device]],
  ];
}

export const refusals = {
  async 'a wrong value anywhere gets a PatchError, and changes nothing'({ patcher }) {
    const start = noise(8, 8);
    const wall = patcher.createSurface(start);
    const history = new History(wall);
    const calls = callsOn(patcher, wall, history);
    for (const [name, call, args] of calls) {
      for (const bad of spoiled(args)) {
        const error = await (async () => void (await call(...bad)))().catch((it) => it);
        assert.instanceOf(error, PatchError, `${name}: ${error?.stack ?? 'a bad call passed'}`);
      }
    }
    assertTexels(await wall.read(), start);
    assert.strictEqual(history.undoCount, 0);
    for (const [, call, args] of calls) await call(...args);
  },

  async 'options after the last parameter are refused, and change nothing'({ patcher, device }) {
    const start = noise(8, 8);
    const wall = patcher.createSurface(start);
    const history = new History(wall);
    const paged = new PagedSurface(patcher, start);
    const calls = [
      ...callsOn(patcher, wall, history),
      ['pages', (...args) => paged.pages(...args), [{}]],
      ['wrap', (...args) => patcher.wrap(...args), [wall.texture, {}]],
      ['defineBlend', (...args) => patcher.defineBlend(...args), ['name', '']],
      ['prepare', (...args) => patcher.prepare(...args), [[]]],
      ['encode', (...args) => patcher.encode(...args), [device.createCommandEncoder(), {}]],
    ];
    for (const [name, call, args] of calls) {
      const words = new RegExp(`${name}\\(\\) takes no options there.*"blend"`);
      await rejects(
        (async () => call(...args, undefined, { blend: 'over' }))(),
        'invalid-argument',
        words,
      );
    }
    assertTexels(await wall.read(), start);
    assert.strictEqual(history.undoCount, 0);
  },

  async 'a signal, an encoder or a Map does not pass for empty options'({ rig, patcher, device }) {
    const wall = rig.surface(noise(8, 8)).gpu;
    await rejects(wall.read(new AbortController().signal), 'invalid-argument', /is an AbortSignal/);
    refuses(() => patcher.submit(device.createCommandEncoder()), 'invalid-argument', /^options/);
    refuses(() => wall.apply(wall, new Map([['x', 1]])), 'invalid-argument', /is a Map/);
  },

  'a vector, a full budget and a wide paged surface get messages that help'({ rig, patcher }) {
    class Vector2 {
      // The browsers' tests are minified.
      static name = 'Vector2';
      x = 1;
      y = 2;
      length() {
        return Math.hypot(this.x, this.y);
      }
    }
    const wall = rig.surface(noise(8, 8)).gpu;
    refuses(
      () => wall.apply(wall, new Vector2()),
      'invalid-argument',
      /^options is a Vector2; pass a plain object with x, y, [\w, ]+\.$/,
    );
    refuses(
      () => rig.paged({ width: 128, height: 64 }, { budget: 20000 }).gpu.fill([1, 1, 1, 1]),
      'limit',
      /would take 32768 bytes, and its budget is 20000\./,
    );
    Vector2.name = 'n';
    refuses(
      () => wall.apply(wall, new Vector2()),
      'invalid-argument',
      /^options is a class instance;/,
    );
    const wide = { width: 65537, height: 1 };
    refuses(() => patcher.createSurface(wide), 'limit', /Use a PagedSurface/);
    refuses(
      () => new PagedSurface(patcher, wide),
      'limit',
      /^width is 65537; pass at most 65536\. Split the image among several surfaces\.$/,
    );
  },

  async 'a destroyed surface refuses every call'({ patcher }) {
    const wall = patcher.createSurface(noise(8, 8));
    const calls = callsOn(patcher, wall, new History(wall)).slice(0, 17);
    wall.destroy();
    wall.destroy();
    for (const [, call, args] of calls) await rejects((async () => call(...args))(), 'destroyed');
  },

  'a message names the value, what was expected and the remedy'({ rig, patcher }) {
    const [wall, source] = [rig.surface(noise(8, 8)).gpu, rig.source(noise(2, 2)).gpu];
    refuses(
      () => wall.apply(source, { x: '3' }),
      'invalid-argument',
      /x is the string "3".*number.*Number\(\)/,
    );
    refuses(
      () => wall.apply(source, { blend: 'ovr' }),
      'invalid-argument',
      /"ovr".*'replace', 'threshold'/,
    );
    refuses(
      () => wall.applyMany(source, Float32Array.of(0, 0, 1, NaN)),
      'invalid-argument',
      /xy\[3\] is NaN/,
    );
    refuses(
      () => patcher.createSource({ ...noise(2, 2), width: 3 }),
      'invalid-argument',
      /length 16.*24 values/,
    );
    refuses(
      () => wall.apply(rig.source(noise(2, 2, 1, 'r8unorm')).gpu),
      'format-mismatch',
      /r8unorm/,
    );
  },

  'input past a limit is refused'({ rig, patcher }) {
    const [wall, source] = [rig.surface(noise(8, 8)).gpu, rig.source(noise(64, 64)).gpu];
    for (const call of [
      () => patcher.createSurface({ width: 16385, height: 1 }),
      () => patcher.createSource({ width: 1, height: 1e9, data: new Uint8Array(4) }),
      () => new PagedSurface(patcher, { width: 65537, height: 1 }),
      () => new PagedSurface(patcher, { width: 65536, height: 65536 }).fill([1, 1, 1, 1]),
      () => wall.applyMany(source, new Int32Array(2 ** 25 + 2)),
      () => wall.paintStrips({ sources: [source], height: new Uint8Array(2 ** 20 + 1), u: 0 }),
      () => wall.apply(source, { scale: 1e9 }),
      () => wall.apply(source, { scale: 4000 }),
      () => wall.apply(source, { scale: 9, wrap: true }),
      () => wall.apply(source, { from: { ...RECT, width: 2 ** 30 } }),
    ]) {
      refuses(call, 'limit');
    }
  },

  'the copies that wrap adds to one call are limited'({ rig, patcher }) {
    const [wall, dot] = [
      patcher.createSurface({ width: 64, height: 64 }),
      rig.source(noise(1, 1)).gpu,
    ];
    refuses(
      () => wall.applyMany(dot, new Int32Array(1000), { wrap: true, scale: 4096 }),
      'limit',
      /copies that wrap adds/,
    );
    wall.applyMany(dot, new Int32Array(2 ** 20 + 2), { wrap: true });
  },

  async "another device's surface is refused as a texture"({ rig, patcher }) {
    const other = new Patcher(await requestDevice(rig.gpu));
    const { texture } = other.createSurface(noise(2, 2));
    refuses(() => patcher.wrap(texture), 'wrong-owner', /GPUDevice/);
    refuses(() => patcher.createSource(texture), 'wrong-owner', /GPUDevice/);
    other.device.destroy();
  },

  "another patcher's objects, and another surface's saves, are refused"({ rig, device }) {
    const other = new Patcher(device);
    const wall = rig.surface(noise(8, 8)).gpu;
    const [source, surface] = [other.createSource(noise(2, 2)), other.createSurface(noise(2, 2))];
    refuses(() => wall.apply(source), 'wrong-owner');
    refuses(() => wall.preview(surface), 'wrong-owner');
    refuses(() => wall.paintStrips([{ x: 0, height: 1, source, u: 0 }]), 'wrong-owner');
    refuses(() => wall.restore(rig.surface(noise(8, 8)).gpu.save()), 'wrong-owner');
    other.destroy();
  },
};
