import { testDecals } from './decals.ts';
import { EXAMPLES, useEngine } from './engine.ts';
import { testModel } from './model.ts';
import { testEditing, testSlots } from './suite.ts';

const inPage = useEngine('babylon');

testEditing(inPage, {
  flipped: {},
  'unflipped sRGB': { invertY: false, useSRGBBuffer: true },
});
testSlots(inPage, ['diffuseTexture', 'ambientTexture']);
testModel(inPage);
testDecals(inPage, EXAMPLES.babylonShot, {
  places: {
    'a mesh wound as Babylon.js winds its own': { native: true, moved: true },
    'a mesh in a right-handed scene': { rightHanded: true, moved: true },
  },
  lights: [
    { native: true, rotated: true },
    { native: true, tangents: true },
    { rightHanded: true },
    { bare: true, rightHanded: true },
  ],
});

inPage('reaches every texture of the URL, and a late one at the next adopt', async (kit) => {
  const { wall, decal, patched, at } = kit.opaque;
  const build = async (file) => {
    const shown = await kit.stage(file);
    const add = (settings, position) => {
      const mesh = kit.quad(shown.scene, new kit.BABYLON.Texture(shown.url, shown.scene, settings));
      mesh.position.set(...position);
      return mesh;
    };
    const other = add({ invertY: false }, [-1, 0, -1]);
    await shown.frame();
    return { ...shown, other, addLate: () => add({ noMipmap: true }, [0, -1, -2]) };
  };
  const [expected, actual] = [await build(patched.url), await build(wall.url)];
  const surface = await kit.adopt(kit.renderer, actual.object);
  kit.assert.strictEqual(await kit.adopt(kit.renderer, actual.other), surface);
  surface.fill([0, 0, 0, 0]);
  surface.apply(surface.patcher.createSource(wall.texels));
  surface.apply(surface.patcher.createSource(decal.texels), at);
  surface.patcher.submit();
  kit.same(await actual.frame(), await expected.frame(), 'shared');
  kit.assert.deepEqual(kit.texelAt(surface, actual.pick(3, 5)), { x: 67, y: 58 });
  expected.addLate();
  await kit.adopt(kit.renderer, actual.addLate());
  kit.same(await actual.frame(), await expected.frame(), 'loaded later');

  // The surface outlives the texture that it was adopted through.
  actual.texture.dispose();
  kit.assert.strictEqual(await kit.adopt(kit.renderer, actual.other), surface);
  surface.fill([0, 255, 0, 255]);
  await kit.release(surface);
  kit.assert.deepEqual(kit.pixel(await actual.frame(), 3, 5), [0, 255, 0]);
});

inPage('edits dynamic and raw textures in the frame that made them', async (kit) => {
  const { DynamicTexture, RawTexture } = kit.BABYLON;
  const { decal, at, wall, patched } = kit.opaque;
  const makers = [
    (scene, { data }) => RawTexture.CreateRGBATexture(data, 128, 64, scene, true, true),
    (scene, { data }) => {
      const texture = new DynamicTexture('drawn', { width: 128, height: 64 }, scene, true);
      texture.getContext().putImageData(new ImageData(new Uint8ClampedArray(data), 128), 0, 0);
      texture.update(true, true);
      return texture;
    },
  ];
  for (const make of makers) {
    const [expected, actual] = [kit.view(), kit.view()];
    kit.quad(expected.scene, make(expected.scene, patched));
    kit.quad(actual.scene, make(actual.scene, wall));
    const surface = await kit.adopt(kit.renderer, actual.scene);
    surface.apply(surface.patcher.createSource(decal.texels), at);
    await kit.release(surface);
    kit.same(await actual.frame(), await expected.frame());
    const again = await kit.adopt(kit.renderer, actual.scene);
    kit.assertTexels(await again.read(), patched);
    await kit.release(again);
  }
});

inPage('looks into multi-materials, instances and nested slots', async (kit) => {
  const { adopt, assert, renderer } = kit;
  const { scene, mesh, pick, frame } = await kit.stage(kit.opaque.wall.url);
  const other = kit.quad(scene, new kit.BABYLON.Texture(kit.opaque.decal.url, scene));
  other.position.set(1.5, 0, -1);
  mesh.material.detailMap.texture = other.material.diffuseTexture;
  assert.strictEqual((await adopt(renderer, mesh, { slot: 'detailMap.texture' })).width, 45);

  const multi = new kit.BABYLON.MultiMaterial('multi', scene);
  multi.subMaterials.push(mesh.material, null);
  mesh.material = multi;
  const surface = await adopt(renderer, mesh);
  assert.strictEqual(await adopt(renderer, mesh.createInstance('instance')), surface);
  await frame();
  assert.deepEqual(kit.texelAt(surface, pick(9, 30)), { x: 9, y: 30 });
  assert.isUndefined(kit.texelAt(surface, pick(120, 30)));
  assert.isUndefined(kit.texelAt(surface, pick(-50, 30)));
  await kit.release(surface);
});

inPage('refuses textures that it cannot edit, with the cause', async (kit) => {
  const { DynamicTexture, RenderTargetTexture, Texture, WebGPUEngine } = kit.BABYLON;
  const { rejects, renderer } = kit;
  const { scene } = kit.view();
  const adopt = (texture) => kit.adopt(renderer, kit.quad(scene, texture));
  const { device } = kit.patcherFor(renderer);
  const wrapped = (format, usage) => {
    const texture = Object.assign(new Texture(null, scene), { name: 'rock' });
    texture._texture = renderer.wrapWebGPUTexture(
      device.createTexture({ size: [4, 4], format, usage }),
    );
    return texture;
  };
  const { COPY_DST, COPY_SRC, TEXTURE_BINDING } = GPUTextureUsage;
  const compressed = wrapped('bc1-rgba-unorm', COPY_DST | COPY_SRC | TEXTURE_BINDING);
  await rejects(adopt(compressed), 'unsupported-texture', /"rock" is compressed, as bc1/);
  await rejects(adopt(wrapped('rgba8unorm', TEXTURE_BINDING)), 'unsupported-texture', /COPY_DST/);
  const target = new RenderTargetTexture('mirror', 4, scene);
  await rejects(adopt(target), 'unsupported-texture', /"mirror" is a render target/);
  await rejects(adopt(new DynamicTexture('blank', 4, scene)), 'wrong-state', /update\(\)/);
  const broken = new Texture('data:image/png;base64,AAAA', scene, { onError: () => {} });
  await rejects(adopt(broken), 'load-failed', /URL/);
  const disposed = new Texture(kit.clear.decal.url, scene);
  const waiting = adopt(disposed);
  disposed.dispose();
  await rejects(waiting, 'wrong-state', /disposed/);

  const unready = new WebGPUEngine(document.createElement('canvas'));
  kit.throws(() => kit.patcherFor(unready), 'wrong-state', /initAsync/);
  await rejects(kit.adopt(unready, scene), 'wrong-owner', /another engine/);
});

inPage(
  'runs the example of the docs',
  async (kit, code) => {
    const { scene, object: model, frame } = await kit.stage(kit.opaque.wall.url);
    const before = await frame();
    const scope = { engine: kit.renderer, scene, model, bitmap: kit.bitmap, x: 40.5, y: 20.5 };
    await kit.runExample(code, { 'texpatch/babylon': kit.entry }, scope);
    kit.same(await frame(), kit.stamped(before, 32, 12));
  },
  EXAMPLES.babylon,
);
