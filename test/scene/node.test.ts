import { History, Patcher } from 'texpatch';
import { crop } from 'texpatch/reference';
import { ApplyTextureNode } from 'texpatch/scene';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, image, noise, numbered, reds, solid } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';

const test = await useDawn();

const FILES = {
  'square.png': numbered(2, [1, 2, 3, 4]),
  'nine.png': numbered(1, [9]),
  'clear.png': image(1, [[10, 20, 30, 200]]),
  'rgb.png': { ...numbered(1, [7]), components: 3 },
  'tile.png': noise(64, 64),
};

function setUp(patcher, texture = { width: 4, height: 4 }, Node = ApplyTextureNode) {
  const surface = patcher.createSurface(texture);
  const load = async (name) => {
    await new Promise((resolve) => setTimeout(resolve));
    if (!FILES[name]) throw new Error('no such file');
    return patcher.createSource(FILES[name]);
  };
  const node = new Node(patcher, { target: surface, load });
  const send = (...lines) => Promise.all(lines.map((line) => node.message(line)));
  const rows = async () =>
    reds(await surface.read())
      .join('')
      .match(new RegExp(`.{${surface.width}}`, 'g'))
      .join(' ');
  return { surface, node, send, rows, load };
}

for (const [position, expected] of [
  ['', '0000 0120 0340 0000'],
  ['-0.5 0.5', '4000 0000 0000 0000'],
  ['0.5 -0.5', '0000 0000 0000 0001'],
  ['0.25 0.25', '0012 0034 0000 0000'],
  ['-0.01 -0.01', '0000 0000 1200 3400'],
  ['1e30 0', '0000 0000 0000 0000'],
]) {
  test(`apply(${position}) places the image's centre, with y up`, async ({ patcher }) => {
    const { send, rows } = setUp(patcher);
    await send('file square.png', `apply(${position})`);
    expect(await rows()).toBe(expected);
  });
}

test('an odd difference in size rounds to the left and to the bottom', async ({ patcher }) => {
  const { send, rows } = setUp(patcher);
  await send('file nine.png', 'apply');
  expect(await rows()).toBe('0000 0000 0900 0000');
});

test('messages wait behind a file, and all applies of a frame land', async ({ patcher, meter }) => {
  const { node, send, rows } = setUp(patcher);
  await send('file square.png', 'position -0.25 0.25', 'apply', 'file nine.png', 'apply 0.4 -0.3');
  expect(meter.during(() => node.update()).dispatches).toBe(0);
  expect(await rows()).toBe('1200 3400 0000 0009');
  expect(node.settings).toMatchObject({ file: 'nine.png', x: 0.4, y: -0.3 });
});

test('blend keeps the colour below from the threshold up', async ({ patcher }) => {
  const { surface, send } = setUp(patcher, image(1, [[1, 2, 3, 4]]));
  await send('file clear.png', 'blend', 'threshold 200', 'apply');
  expect([...(await surface.read())]).toEqual([1, 2, 3, 200]);
  await send('threshold 201', 'apply');
  expect([...(await surface.read())]).toEqual([10, 20, 30, 200]);
});

test('blend does nothing on three components', async ({ patcher }) => {
  const { send, rows } = setUp(patcher, { ...numbered(1, [1]), components: 3 });
  await send('file rgb.png', 'blend', 'apply');
  expect(await rows()).toBe('7');
});

test('blend does nothing on data, which has no alpha to test', async ({ patcher }) => {
  const { surface, send } = setUp(patcher, { ...image(1, [[1, 2, 3, 4]]), alpha: 'data' });
  await send('file clear.png', 'blend', 'threshold 100', 'apply');
  expect([...(await surface.read())]).toEqual([10, 20, 30, 200]);
});

test('restore puts back what the last apply covered, once', async ({ patcher }) => {
  const { surface, send, rows } = setUp(patcher);
  await send('restore', 'file square.png', 'apply', 'apply 0.25 0.25', 'restore');
  expect(await rows()).toBe('0000 0120 0340 0000');
  surface.fill([5, 0, 0, 255], { x: 3, y: 0, width: 1, height: 1 });
  await send('restore');
  expect(await rows()).toBe('0005 0120 0340 0000');
  await send('restore true');
  expect(await rows()).toBe('0000 0000 0000 0000');
});

test('clean mode shows only the last apply, on the texture as found', async ({ patcher }) => {
  const { send, rows } = setUp(patcher, solid(4, 4, [8, 0, 0, 255]));
  await send('file square.png', 'apply', 'clean', 'apply -0.25 0.25', 'apply 0.25 -0.25');
  expect(await rows()).toBe('8888 8888 8812 8834');
  await send('clean off', 'apply 0 0', 'clean on', 'restore');
  expect(await rows()).toBe('8888 8888 8888 8888');
});

test('clean mode costs only the touched tiles', async ({ patcher, meter }) => {
  const cost = async (side) => {
    const { node, send } = setUp(patcher, { width: side, height: side });
    await send('file tile.png', 'clean', 'apply 0.25 0.25');
    patcher.submit();
    const before = meter.bytes;
    const { workgroups } = meter.during(() => {
      node.message('apply 0 0');
      node.message('restore true');
      patcher.submit();
    });
    expect(meter.bytes - before).toBeLessThan(2 ** 20);
    return workgroups;
  };
  expect(await cost(4096)).toBeLessThanOrEqual(1.5 * (await cost(256)));
});

test('reset returns the settings and keeps the texels', async ({ patcher }) => {
  const { node, send, rows } = setUp(patcher);
  const fresh = node.settings;
  expect(fresh).toEqual({
    file: undefined,
    x: 0,
    y: 0,
    blend: false,
    threshold: 255,
    clean: false,
  });
  await send('file nine.png', 'apply 0.4 0.4', 'blend', 'clean', 'threshold 3', 'reset');
  expect(node.settings).toEqual(fresh);
  await rejects(node.message('apply'), 'wrong-state', /file name/);
  expect(await rows()).toBe('0009 0000 0000 0000');
});

test('a failed file keeps the previous one, and a mismatch names both counts', async ({
  patcher,
}) => {
  const { node, send, rows } = setUp(patcher);
  await send('file nine.png');
  await Promise.all([
    rejects(send('file gone.png'), 'load-failed', /gone.png.*no such/),
    send('apply'),
  ]);
  await send('file rgb.png');
  await rejects(send('apply 0.4 0.4'), 'format-mismatch', /3 components.*has 4.*components: 4/);
  expect(node.settings.x).toBe(0);
  expect(await rows()).toBe('0000 0000 0900 0000');
});

test('restores are ordinary writes to a History', async ({ patcher }) => {
  const start = noise(100, 100, 5);
  const { surface, send } = setUp(patcher, start);
  const history = new History(surface);
  await send('file tile.png', 'apply');
  history.commit();
  const stamped = { ...start, data: await surface.read() };
  await send('restore true');
  assertTexels(await surface.read(), crop(start));
  history.undo();
  assertTexels(await surface.read(), stamped);
});

test('a subclass inherits, adds and overrides messages', async ({ patcher }) => {
  class Base extends ApplyTextureNode {
    static messages = {
      stampFile: {
        parameters: { name: 'text' },
        async run(name) {
          await this.run('file', name);
          await this.run('apply');
        },
      },
    };
  }
  class Derived extends Base {
    static messages = {
      reset: {
        run() {
          return this.run('restore', true);
        },
      },
    };
  }
  const { node, send, rows } = setUp(patcher, undefined, Derived);
  await send('stampFile square.png', 'position 0.4 0.4', 'STAMPFILE nine.png');
  expect(await rows()).toBe('0009 0120 0340 0000');
  await send('reset');
  expect([await rows(), node.settings.file]).toEqual(['0000 0000 0000 0000', 'nine.png']);
  await rejects(setUp(patcher).send('stampFile a'), 'invalid-argument');
});

function sceneOf(patcher, adopted, [item, ...children]) {
  return {
    item,
    children: () => children.map((child) => sceneOf(patcher, adopted, child)),
    hasTexture: () => item.startsWith('textured'),
    adopt: async () => {
      adopted.push(item);
      return patcher.createSurface({ width: 4, height: 4, label: item });
    },
  };
}

test('the last textured child wins, unless select picks another', async ({ patcher }) => {
  const tree = ['root', ['textured a'], ['group', ['textured b', ['textured c']]], ['plain']];
  const adopted = [];
  const { load } = setUp(patcher);
  for (const select of [undefined, (item) => item.endsWith('b')]) {
    const node = new ApplyTextureNode(patcher, {
      target: sceneOf(patcher, adopted, tree),
      load,
      select,
    });
    await node.message('file nine.png');
    expect(node.surface).toBeUndefined();
    node.update();
    await node.message('apply');
    expect(reds(await node.surface.read())).toContain(9);
  }
  expect(adopted).toEqual(['textured c', 'textured b']);
});

test('an apply rejects until the scene has a texture', async ({ patcher }) => {
  const tree = ['root'];
  const target = { ...sceneOf(patcher, [], tree), children: () => tree.slice(1) };
  const node = new ApplyTextureNode(patcher, { target, load: setUp(patcher).load });
  node.update();
  await node.message('file nine.png');
  await rejects(node.message('apply'), 'wrong-state', /no texture/);
  tree.push(sceneOf(patcher, [], ['textured']));
  await node.message('apply');
  expect(node.surface.label).toBe('textured');
});

test('bad options and a destroyed node are refused', async ({ patcher, device }) => {
  const { surface, node, load } = setUp(patcher);
  const make =
    (options, owner = patcher) =>
    () =>
      new ApplyTextureNode(owner, options);
  refuses(make({ target: surface }), 'invalid-argument', /load/);
  refuses(make({ target: {}, load }), 'invalid-argument', /sceneOf/);
  refuses(make({ target: surface, load }, device), 'invalid-argument', /Patcher/);
  refuses(make({ target: surface, load }, new Patcher(device)), 'wrong-owner');
  const lazy = make({ target: surface, load: () => FILES['nine.png'] })();
  await rejects(lazy.message('file a'), 'invalid-argument', /createSource/);
  node.destroy();
  node.destroy();
  await rejects(node.message('blend'), 'destroyed');
});
