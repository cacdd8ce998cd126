import { test } from 'vitest';
import { EXAMPLES, useEngine } from './engine.ts';
import { testEditing, testRelease } from './suite.ts';

const inPage = useEngine('pixi');

const SOURCES = {
  bitmap: {},
  'from Assets': { from: 'assets', lossy: true },
  'straight alpha': { alphaMode: 'no-premultiply-alpha' },
  'premultiplied file': { from: 'premultipliedFile', lossy: true },
  'BGRA buffer': { from: 'buffer', lossy: true },
};

testEditing(inPage, SOURCES);
testRelease(inPage, SOURCES);

for (const [name, settings] of Object.entries(SOURCES)) {
  inPage(`${name}: keeps the edits when PixiJS uploads again`, uploading, settings);
}

async function uploading(kit, { lossy, ...settings }) {
  const { wall, decal, patched, at } = kit.comparable;
  const expected = await (await kit.stage(patched.url, settings)).frame();
  const { object, frame, source } = await kit.stage(wall.url, settings);
  const collected = source.autoGarbageCollect;
  const surface = await kit.adopt(kit.renderer, object);
  kit.assert.isFalse(source.autoGarbageCollect);
  surface.apply(surface.patcher.createSource(decal.texels), at);
  surface.patcher.submit();
  for (const call of ['update', 'unload', 'update']) {
    await source[call]();
    kit.same(await frame(), expected, call);
  }
  await kit.release(surface);
  kit.assert.strictEqual(source.autoGarbageCollect, collected);
  source.unload();
  kit.same(await frame(), expected, 'released');
}

inPage('unhooks a source when the device is lost, and adopts it on the next', async (kit) => {
  const { assert, PIXI } = kit;
  const renderer = new PIXI.WebGPURenderer();
  await renderer.init({ width: 8, height: 8 });
  const { object, source } = await kit.stage(kit.opaque.wall.url);
  source.autoGarbageCollect = true;
  const hooks = () => {
    renderer.texture.initSource(source);
    return [
      source.autoGarbageCollect,
      ...['update', 'unload'].map((it) => source.listenerCount(it)),
    ];
  };
  const before = hooks();
  const restore = () =>
    new Promise((resolve) => {
      renderer.runners.contextChange.add({ contextChange: resolve });
      renderer.gpu.device.destroy();
    });

  const first = await kit.adopt(renderer, object);
  first.fill([1, 2, 3, 4]);
  assert.notDeepEqual(hooks(), before);
  await restore();
  assert.deepEqual(hooks(), before);
  await kit.release(first);
  assert.deepEqual(hooks(), before);

  // Releasing the old surface late must leave the new adoption alone.
  const second = await kit.adopt(renderer, object);
  await restore();
  const third = await kit.adopt(renderer, object);
  await kit.release(second);
  assert.isFalse(source.autoGarbageCollect);
  kit.assertTexels(await third.read(), kit.opaque.wall);

  // So must another renderer's.
  const other = await kit.adopt(kit.renderer, object);
  await kit.release(third);
  assert.isFalse(source.autoGarbageCollect);
  await kit.release(other);
  assert.isTrue(source.autoGarbageCollect);
  renderer.destroy();
});

inPage('finds the texel on every kind of object, in any frame of a sheet', async (kit) => {
  const { Rectangle, Texture, Sprite, TilingSprite, NineSliceSprite, MeshPlane } = kit.PIXI;
  const { wall } = kit.opaque;
  const {
    object,
    frame,
    pick,
    source,
    texture: sheet,
  } = await kit.stage(wall.url, { warped: true, resolution: 2 });
  const surface = await kit.adopt(kit.renderer, object);
  kit.assert.strictEqual(surface.width, 128);
  const cut = new Texture({ source, frame: new Rectangle(9, 5, 30, 20) });
  const packed = new Texture({
    source,
    frame: new Rectangle(9, 5, 20, 26),
    orig: new Rectangle(0, 0, 33, 25),
    trim: new Rectangle(4, 3, 26, 20),
    rotate: 2,
  });
  const tiles = {
    width: 70,
    height: 40,
    anchor: 0.3,
    tilePosition: { x: 3.3, y: 7.1 },
    tileScale: { x: 1.3, y: 0.9 },
    tileRotation: 0.3,
  };
  const borders = { leftWidth: 4, rightWidth: 7, topHeight: 3, bottomHeight: 5 };
  const bent = new MeshPlane({ texture: cut, verticesX: 3, verticesY: 3 });
  bent.geometry.positions[8] += 6;
  const items = {
    cut: new Sprite({ texture: cut, anchor: 0.2 }),
    packed: new Sprite({ texture: packed, anchor: 0.2 }),
    tiles: new TilingSprite({ texture: sheet, ...tiles }),
    'anchored tiles': new TilingSprite({ texture: sheet, applyAnchorToTexture: true, ...tiles }),
    'tiles of a frame': new TilingSprite({ texture: cut, applyAnchorToTexture: true, ...tiles }),
    slices: new NineSliceSprite({ texture: cut, width: 41, height: 23, anchor: 0.1, ...borders }),
    bent,
  };
  for (const [name, item] of Object.entries(items)) {
    object.removeChildren();
    object.addChild(item).position.set(20.3, 9.7);
    item.scale.set(2.3, 2.1);
    const shown = await frame();
    let [hits, wrong] = [0, 0];
    for (let y = 0; y < 64; y += 3) {
      for (let x = 0; x < 128; x += 5) {
        const at = kit.texelAt(surface, pick(x, y));
        const texel = at ? wall.data.subarray((at.y * 128 + at.x) * 4) : [128, 128, 128];
        hits += Number(Boolean(at));
        wrong += Number(kit.pixel(shown, x, y).some((value, i) => value !== texel[i]));
      }
    }
    kit.assert.isAbove(hits, 100, name);
    // A few points lie closer to a texel's edge than the rasteriser resolves.
    kit.assert.isBelow(wrong, hits / 10, name);
  }
  kit.assert.deepEqual(kit.texelAt(surface, { x: 0.5, y: 0.25 }), { x: 64, y: 16 });
  kit.assert.isUndefined(kit.texelAt(surface, { ...pick(40, 30), target: null }));
  await kit.release(surface);
});

inPage('refuses textures that it cannot edit, with the cause', async (kit) => {
  const { PIXI, rejects, renderer, throws } = kit;
  const adopt = (texture) => kit.adopt(renderer, new PIXI.Sprite(texture));
  const of = (source) => new PIXI.Texture({ source });
  const size = { width: 4, height: 4 };
  const blocks = {
    resource: [new Uint8Array(8)],
    format: 'bc1-rgba-unorm',
    label: 'rock',
    ...size,
  };
  await rejects(
    adopt(of(new PIXI.CompressedSource(blocks))),
    'unsupported-texture',
    /"rock" is compressed/,
  );
  await rejects(adopt(PIXI.RenderTexture.create(size)), 'unsupported-texture', /render target/);
  await rejects(
    adopt(of(new PIXI.ExternalSource({ renderer }))),
    'unsupported-texture',
    /wrap\(\)/,
  );
  const integers = new PIXI.BufferImageSource({ resource: new Uint32Array(64), ...size });
  await rejects(adopt(of(integers)), 'unsupported-texture', /rgba32uint/);
  await rejects(adopt(PIXI.Texture.WHITE), 'invalid-argument', /textured object/);
  await rejects(kit.adopt(kit.app, kit.app.stage), 'invalid-argument', /app\.renderer/);
  throws(() => kit.patcherFor(new PIXI.WebGLRenderer()), 'wrong-state', /webgl.*preference/);
  throws(() => kit.patcherFor(new PIXI.WebGPURenderer()), 'wrong-state', /init\(\)/);

  const { object, source, pick } = await kit.stage(kit.opaque.wall.url);
  const surface = await kit.adopt(renderer, object);
  const hit = pick(1, 1);
  surface.fill([1, 2, 3, 4]);
  source.destroy();
  kit.assert.isUndefined(kit.texelAt(surface, { ...hit, target: null }));
  throws(() => kit.texelAt(surface, 3), 'invalid-argument', /^hit is 3/);
  await kit.release(surface);
  await rejects(adopt(of(source)), 'wrong-state', /destroyed/);
});

test('runs the example of the docs, with a real click', async () => {
  await inPage.run(async (kit, code) => {
    const { sprite, frame } = await kit.stage(kit.opaque.wall.url);
    const scope = { app: kit.app, sprite, bitmap: kit.bitmap };
    await kit.runExample(code, { 'texpatch/pixi': kit.entry }, scope);
    kit.example = { frame, before: await frame() };
  }, EXAMPLES.pixi);
  await inPage.page().mouse.click(40.25, 20.25);
  await inPage.run(async ({ example, same, stamped }) =>
    same(await example.frame(), stamped(example.before, 32, 12)),
  );
});
