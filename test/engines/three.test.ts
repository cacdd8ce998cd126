import { chunk, writePng } from '../image/png.ts';
import { testDecals } from './decals.ts';
import { EXAMPLES, useEngine } from './engine.ts';
import { testModel } from './model.ts';
import { testShow } from './show.ts';
import { testEditing, testRelease, testSlots } from './suite.ts';
import { testThreeDecals } from './three-decals.ts';

const inPage = useEngine('three');

const TEXTURES = {
  flipped: {},
  unflipped: { flipY: false },
  premultiplied: { premultiplyAlpha: true },
};

/** A normal map of one texel, with a gamma of 1. */
const LINEAR = writePng(
  { width: 1, height: 1, samples: [128, 128, 255, 255] },
  chunk('gAMA', [0, 1, 0x86, 0xa0]),
);

testEditing(inPage, TEXTURES);
testRelease(inPage, TEXTURES);
testSlots(inPage, ['roughnessMap', 'aoMap']);
testModel(inPage);
testShow(inPage);
testDecals(inPage, EXAMPLES.threeShot, { places: {}, lights: [] });
testThreeDecals(inPage);

inPage(
  'refuses a decal on a rotated normal map, which three.js itself lights wrongly',
  async (kit) => {
    const { object, pick } = await kit.figure({ lit: true, rotated: true });
    const model = await kit.adoptModel(kit.renderer, object, { maps: ['normal'] });
    const normal = model.patcher.createSource(kit.quarters(kit.LEANING));
    const shoot = () => model.project(pick(60, 30), { normal }, { size: 1 });
    kit.throws(shoot, 'unsupported-texture', /is rotated/);
    await model.release();
  },
);

inPage('reaches every texture of the image, and a late clone at the next adopt', async (kit) => {
  const { THREE, TSL } = kit;
  const { wall, decal, patched, at } = kit.opaque;
  const build = async (url) => {
    const shown = await kit.stage(url);
    const other = Object.assign(shown.texture.clone(), { flipY: false, colorSpace: '' });
    other.generateMipmaps = false;
    const material = new THREE.MeshBasicNodeMaterial({ colorNode: TSL.texture(other) });
    shown.scene.add(new THREE.Mesh(new THREE.PlaneGeometry(1, 2), material).translateZ(1));
    const addClone = () => {
      const mesh = kit.quad(shown.texture.clone());
      shown.scene.add(mesh.translateZ(2).translateY(1));
    };
    return { ...shown, addClone };
  };
  const [expected, actual] = [await build(patched.url), await build(wall.url)];
  const surface = await kit.adopt(kit.renderer, actual.object);
  kit.assert.strictEqual(await kit.adopt(kit.renderer, actual.scene), surface);
  surface.apply(surface.patcher.createSource(decal.texels), at);
  surface.patcher.submit();
  kit.same(await actual.frame(), await expected.frame(), 'shared');
  kit.assert.deepEqual(kit.texelAt(surface, actual.pick(64, 5)), { x: 65, y: 58 });
  expected.addClone();
  actual.addClone();
  await actual.frame();
  await kit.adopt(kit.renderer, actual.object);
  kit.same(await actual.frame(), await expected.frame(), 'cloned');
  await kit.release(surface);
});

inPage('keeps the edits when three.js uploads again', async (kit) => {
  const { wall, decal, patched, at } = kit.clear;
  const expected = await (await kit.stage(patched.url)).frame();
  const { object, frame, texture } = await kit.stage(wall.url);
  let updates = 0;
  const onUpdate = () => updates++;
  texture.onUpdate = onUpdate;
  const surface = await kit.adopt(kit.renderer, object);
  const { patcher } = surface;
  patcher.submit();

  surface.apply(patcher.createSource(decal.texels), at);
  patcher.submit();
  texture.needsUpdate = true;
  kit.same(await frame(), expected, 'needsUpdate');

  // The texture is made anew between the encoding of a patch and its submit.
  surface.apply(patcher.createSource(wall.texels));
  patcher.submit();
  texture.dispose();
  surface.apply(patcher.createSource(decal.texels), at);
  const encoder = patcher.device.createCommandEncoder();
  patcher.encode(encoder);
  await frame();
  await kit.rejects(kit.release(surface), 'wrong-state', /submitted\(\)/);
  patcher.device.queue.submit([encoder.finish()]);
  patcher.submitted();
  kit.same(await frame(), expected, 'disposed');

  await kit.release(surface);
  texture.needsUpdate = true;
  kit.same(await frame(), expected, 'released');
  kit.assert(texture.onUpdate === onUpdate && updates === 4);
});

inPage('keeps the edits and calls an onUpdate that the app sets after adopt', async (kit) => {
  const { wall, decal, patched, at } = kit.opaque;
  const expected = await (await kit.stage(patched.url)).frame();
  const { object, frame, texture } = await kit.stage(wall.url);
  const surface = await kit.adopt(kit.renderer, object);
  surface.apply(surface.patcher.createSource(decal.texels), at);
  surface.patcher.submit();
  const calls = [];
  const uploadWith = async (onUpdate, ...called) => {
    Object.assign(texture, { onUpdate, needsUpdate: true });
    kit.same(await frame(), expected);
    kit.assert.deepEqual(calls.splice(0), called);
  };
  const plain = (it) => calls.push(it === texture && 'plain');
  await uploadWith(null);
  await uploadWith(plain, 'plain');
  const former = texture.onUpdate;
  await uploadWith(() => [former(texture), calls.push('chained')], 'plain', 'chained');
  await uploadWith(former, 'plain');

  await kit.release(surface);
  const descriptor = { value: plain, writable: true, enumerable: true, configurable: true };
  kit.assert.deepEqual(Object.getOwnPropertyDescriptor(texture, 'onUpdate'), descriptor);
});

// Firefox does not tell of an image's gamma, so nothing is refused there.
inPage.inChromium(
  'adopts an img that createSource refuses for its gamma',
  async (kit, url) => {
    const { object, frame, texture } = await kit.stage(url, { premultiplyAlpha: true });
    const before = await frame();
    const surface = await kit.adopt(kit.renderer, object);
    kit.throws(() => surface.patcher.createSource(texture.image), 'bad-image', /gamma/);
    surface.apply(surface);
    await kit.release(surface);
    kit.same(await frame(), before);
  },
  `data:image/png;base64,${LINEAR.toString('base64')}`,
);

inPage('edits data textures of each layout, and writes the edits into their array', async (kit) => {
  const { THREE, renderer } = kit;
  for (const [format, type, data, colour, last] of [
    [THREE.RedFormat, THREE.UnsignedByteType, new Uint8Array(15), [255], [255]],
    [THREE.RGFormat, THREE.UnsignedByteType, new Uint8Array(30), [255, 7], [255, 7]],
    [THREE.RedFormat, THREE.FloatType, new Float32Array(15), [1.5], [1.5]],
    [
      THREE.RGBAFormat,
      THREE.HalfFloatType,
      new Uint16Array(60),
      [2, 0, 0, 1],
      [0x4000, 0, 0, 0x3c00],
    ],
  ]) {
    const texture = new THREE.DataTexture(data, 5, 3, format, type);
    texture.needsUpdate = true;
    const { object, frame } = kit.view(kit.quad(texture));
    const surface = await kit.adopt(renderer, object, { upsideDown: true });
    surface.fill(colour, { x: 4, y: 0, width: 1, height: 1 });
    await kit.release(surface);
    const shown = await frame();
    kit.assert.strictEqual(kit.pixel(shown, 127, 0)[0], 255, surface.format);
    kit.assert.isBelow(kit.pixel(shown, 127, 63)[0], 255, surface.format);
    kit.assert.deepEqual([...data.slice(-last.length)], last);
  }
});

inPage('chooses by slot and select, and follows a UV channel', async (kit) => {
  const { THREE, adopt, renderer, assert } = kit;
  const { scene, mesh, texture, pick } = await kit.stage(kit.opaque.wall.url);
  const other = await kit.stage(kit.opaque.decal.url);
  scene.add(other.mesh.translateX(1.5).translateZ(1));
  const widthOf = async (options) => (await adopt(renderer, scene, options)).width;
  assert.strictEqual(await widthOf(), 45);
  assert.strictEqual(await widthOf({ select: (item) => item === mesh }), 128);
  mesh.material.alphaMap = texture;
  assert.strictEqual(await widthOf({ slot: 'alphaMap' }), 128);

  const surface = await adopt(renderer, mesh);
  scene.updateMatrixWorld();
  assert.isUndefined(kit.texelAt(surface, pick(120, 30)));
  const halved = mesh.geometry.attributes.uv.array.map((value) => value / 2);
  mesh.geometry.setAttribute('uv2', new THREE.BufferAttribute(halved, 2));
  texture.channel = 2;
  assert.deepEqual(kit.texelAt(surface, pick(40, 0)), { x: 20, y: 32 });
  await kit.release(surface);
  kit.throws(() => kit.texelAt(surface, pick(40, 0)), 'destroyed', /destroyed/);
});

inPage('copies only the touched tiles, at an odd size too', async (kit) => {
  const { THREE, renderer } = kit;
  const image = kit.noise(515, 259, 5);
  // Firefox uploads only an opaque bitmap exactly.
  if (kit.inFirefox) for (let i = 3; i < image.data.length; i += 4) image.data[i] = 255;
  const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(image.data), 515), {
    premultiplyAlpha: 'none',
  });
  const texture = new THREE.Texture(bitmap);
  texture.needsUpdate = true;
  renderer.initTexture(texture);
  bitmap.close();
  const surface = await kit.adopt(renderer, kit.quad(texture));
  const { patcher } = surface;
  kit.assertTexels(await surface.read(), image);

  const { prototype } = GPUCommandEncoder;
  const { copyTextureToTexture } = prototype;
  let texels = 0;
  prototype.copyTextureToTexture = function (from, to, [width, height]) {
    texels += width * height;
    copyTextureToTexture.call(this, from, to, [width, height]);
  };
  surface.fill([1, 2, 3, 4], { x: 250, y: 120, width: 16, height: 16 });
  patcher.submit();
  prototype.copyTextureToTexture = copyTextureToTexture;
  kit.assert.closeTo(texels, 400, 140);

  surface.apply(patcher.createSource(kit.noise(515, 259, 6)));
  patcher.submit();
  const theirs = new kit.Patcher(patcher.device).wrap(renderer.backend.get(texture).texture);
  const flipped = patcher.createSurface({ width: 515, height: 259 });
  flipped.apply(surface, { scale: [1, -1] });
  kit.assertTexels(await theirs.read(), { ...image, data: await flipped.read() });
  theirs.patcher.destroy();
  await kit.release(surface);
});

inPage('refuses textures that it cannot edit, with the cause', async (kit) => {
  const { THREE, rejects } = kit;
  const adopt = (map) => kit.adopt(kit.renderer, kit.quad(map));
  const blocks = [{ data: new Uint8Array(8), width: 4, height: 4 }];
  const compressed = new THREE.CompressedTexture(blocks, 4, 4, THREE.RGBA_S3TC_DXT1_Format);
  await rejects(
    adopt(Object.assign(compressed, { name: 'rock' })),
    'unsupported-texture',
    /"rock" is compressed/,
  );
  await rejects(adopt(new THREE.RenderTarget().texture), 'unsupported-texture', /render target/);
  await rejects(adopt(new THREE.CubeTexture()), 'unsupported-texture', /cube/);
  const video = new THREE.VideoTexture(document.createElement('video'));
  await rejects(adopt(video), 'unsupported-texture', /video/);
  const integers = new THREE.DataTexture(
    new Uint32Array(1),
    1,
    1,
    THREE.RedIntegerFormat,
    THREE.UnsignedIntType,
  );
  integers.needsUpdate = true;
  await rejects(adopt(integers), 'unsupported-texture', /r32uint/);
  await rejects(adopt(new THREE.Texture()), 'wrong-state', /no image.*loadAsync/);
  const broken = Object.assign(new Image(), { src: 'data:image/png;base64,AAAA' });
  await rejects(adopt(new THREE.Texture(broken)), 'load-failed', /URL/);
  await rejects(adopt(null), 'invalid-argument', /colorNode or map/);
  kit.throws(() => kit.patcherFor(new THREE.WebGPURenderer()), 'wrong-state', /init\(\)/);
});

// Firefox has no WebGL without a GPU or a display.
inPage.inChromium('refuses a renderer on WebGL', async (kit) => {
  const { object } = await kit.stage(kit.opaque.wall.url);
  const webGl = new kit.THREE.WebGPURenderer({ forceWebGL: true });
  await kit.rejects(kit.adopt(webGl, object), 'wrong-state', /WebGL/);
  webGl.dispose();
});

inPage('rejects, and hangs nowhere, when the device is lost', async (kit) => {
  const renderer = await new kit.THREE.WebGPURenderer().init();
  const { object } = await kit.stage(kit.opaque.wall.url);
  const surface = await kit.adopt(renderer, object);
  surface.fill([1, 2, 3, 4]);
  const { device } = surface.patcher;
  const released = kit.release(surface);
  device.destroy();
  await kit.rejects(released, 'device-lost', /lost/);
  await device.lost;
  await kit.rejects(kit.adopt(renderer, object), 'device-lost', /lost/);
});

// SwiftShader refuses a texture of 1 GiB, and lavapipe does not.
inPage.inChromium('leaves the image whole when memory runs out', async (kit) => {
  const { wall, decal, patched, at } = kit.opaque;
  const expected = await (await kit.stage(patched.url)).frame();
  const { object, frame, texture } = await kit.stage(wall.url);
  const before = await frame();
  const patcher = new kit.Patcher(kit.patcherFor(kit.renderer).device);
  const exhaust = async () => {
    patcher.device.pushErrorScope('validation');
    const huge = patcher.createSurface({ width: 8192, height: 8192, format: 'rgba32float' });
    huge.fill([0, 0, 0, 0], { x: 0, y: 0, width: 1, height: 1 });
    patcher.submit();
    patcher.device.popErrorScope();
    await kit.rejects(patcher.settled(), 'out-of-memory', /memory/);
  };
  const first = await kit.adopt(kit.renderer, object, { patcher });
  await exhaust();
  kit.throws(() => first.fill([0, 0, 0, 0]), 'out-of-memory', /does not exist/);
  await kit.release(first);
  texture.needsUpdate = true;
  kit.same(await frame(), before, 'never adopted');

  const surface = await kit.adopt(kit.renderer, object, { patcher });
  surface.apply(patcher.createSource(decal.texels), at);
  patcher.submit();
  await patcher.settled();
  surface.fill([0, 0, 0, 255]);
  await exhaust();
  patcher.submit();
  kit.same(await frame(), expected, 'cancelled');
  kit.assertTexels(await surface.read(), patched);
  patcher.destroy();
});

inPage(
  'runs the examples of the docs',
  async (kit, examples) => {
    const { THREE, renderer, bitmap } = kit;
    const modules = { 'texpatch/three': kit.entry, 'texpatch/scene': kit };
    const run = async (code) => {
      const { scene, camera, object: model, frame } = await kit.stage(kit.opaque.wall.url);
      const before = await frame();
      const raycaster = new THREE.Raycaster();
      raycaster.setFromCamera({ x: 0.001, y: -0.001 }, camera);
      const bitmaps = { 'scorch.png': bitmap };
      await kit.runExample(code, modules, {
        renderer,
        model,
        scene,
        camera,
        raycaster,
        bitmap,
        bitmaps,
      });
      return [await frame(), before];
    };
    for (const code of [examples.three, examples.node]) {
      const [after, before] = await run(code);
      kit.same(after, kit.stamped(before, 56, 24));
    }
    const [shown] = await run(examples.show);
    kit.assert.deepEqual(kit.pixel(shown, 64, 32), [0, 255, 0]);
    kit.assert.deepEqual(kit.pixel(shown, 20, 32), [255, 255, 255]);
  },
  EXAMPLES,
);
