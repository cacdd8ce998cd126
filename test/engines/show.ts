// Showing a surface that exists already on a three.js object.

export function testShow(inPage) {
  for (const [name, settings] of Object.entries({
    flipped: {},
    'unflipped and premultiplied': { flipY: false, premultiplyAlpha: true },
  })) {
    inPage(`show, ${name}: follows the surface, then gives the image back`, following, settings);
  }

  inPage('show: a paged surface from a smaller level, with its previews', async (kit) => {
    const { wall, decal, patched, at } = kit.opaque;
    const expected = await (await kit.stage(patched.url)).frame();
    const plain = await (await kit.stage(wall.url)).frame();
    const { object, frame, pick } = await kit.stage(decal.url);
    const patcher = kit.patcherFor(kit.renderer);
    const size = { width: 256, height: 128, pageSize: 64, mips: true };
    const surface = new kit.PagedSurface(patcher, size);
    const display = kit.show(kit.renderer, object, surface, { maxSize: 200 });
    const shown = () => {
      patcher.submit();
      return frame();
    };
    const empty = await shown();
    const source = patcher.createSource(decal.texels);
    const doubled = { x: 2 * at.x, y: 2 * at.y, scale: 2 };
    surface.preview(source, doubled);
    kit.assert.isAbove(kit.differences(await shown(), empty), 1000);
    surface.clearPreview();
    kit.same(await shown(), empty, 'pages of a preview gone');
    surface.apply(patcher.createSource(wall.texels), { scale: 2 });
    kit.same(await shown(), plain, 'wall');
    surface.preview(source, doubled);
    kit.same(await shown(), expected, 'preview');
    const { x, y } = display.texelAt(pick(100, 10));
    kit.assert.deepEqual([x >> 1, y >> 1], [100, 10]);
    surface.destroy();
  });

  inPage('show: floats and single channels, on a texture without an image', async (kit) => {
    const { THREE, renderer } = kit;
    const { object, frame } = kit.view(kit.quad(new THREE.Texture()));
    const bare = await frame();
    const patcher = kit.patcherFor(renderer);
    for (const [format, colour, pixel] of [
      ['rgba16float', [1, 0.5, 0, 1], [255, 188, 0]],
      ['rgba32float', [0, 0.5, 1, 1], [0, 188, 255]],
      ['bgra8unorm', [0, 0, 255, 255], [0, 0, 255]],
      ['r8unorm', [255], [255, 0, 0]],
    ]) {
      const surface = patcher.createSurface({ width: 5, height: 3, format });
      surface.fill(colour);
      kit.show(renderer, object, surface);
      patcher.submit();
      kit.assert.deepEqual(kit.pixel(await frame(), 64, 32), pixel, format);
      surface.destroy();
      kit.same(await frame(), bare, 'ended');
    }
  });

  inPage('show: ends with its surface, and refuses what it cannot show', async (kit) => {
    const { assert, show, renderer, throws } = kit;
    const { object, frame } = await kit.stage(kit.opaque.wall.url);
    const before = await frame();
    const patcher = new kit.Patcher(kit.patcherFor(renderer).device);
    const surface = patcher.createSurface({ width: 64, height: 64 });
    throws(() => show(renderer, object, surface.texture), 'invalid-argument', /a surface/);
    throws(() => show(renderer, object, surface, { maxSize: 0 }), 'invalid-argument', /maxSize/);
    throws(() => show(renderer, object, surface, { maxSize: 32 }), 'limit', /64×64.*mips: true/);
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const foreign = new kit.Patcher(device).createSurface({ width: 1, height: 1 });
    throws(() => show(renderer, object, foreign), 'wrong-owner', /GPUDevice/);
    device.destroy();
    kit.same(await frame(), before, 'refused');

    const first = show(renderer, object, surface);
    const second = show(renderer, object, surface);
    throws(() => first.texelAt({ x: 0, y: 0 }), 'destroyed', /show\(\)/);
    first.destroy();
    const more = { slot: 'map' };
    throws(() => show(renderer, object, surface, {}, more), 'invalid-argument', /"slot"/);
    throws(() => second.texelAt({ x: 0, y: 0 }, more), 'invalid-argument', /"slot"/);
    throws(() => second.destroy(more), 'invalid-argument', /"slot"/);
    assert.deepEqual(second.texelAt({ x: 0, y: 0 }), { x: 0, y: 63 });
    await kit.rejects(kit.adopt(renderer, object), 'wrong-state', /shows a surface/);
    surface.fill([1, 2, 3, 255]);
    patcher.destroy();
    kit.same(await frame(), before, 'ended');
  });
}

async function following(kit, settings) {
  const { wall, decal, patched, at } = kit.comparable;
  const plain = await (await kit.stage(wall.url, settings)).frame();
  const expected = await (await kit.stage(patched.url, settings)).frame();
  const { object, frame, texture } = await kit.stage(decal.url, settings);
  const before = await frame();
  const patcher = kit.patcherFor(kit.renderer);
  const surface = patcher.createSurface({ ...wall.texels, mips: true });
  const display = kit.show(kit.renderer, object, surface);
  patcher.submit();
  kit.same(await frame(), plain, 'shown');
  surface.apply(patcher.createSource(decal.texels), at);
  patcher.submit();
  kit.same(await frame(), expected, 'patched');
  texture.dispose();
  kit.same(await frame(), expected, 'uploaded again');
  display.destroy();
  surface.fill([9, 9, 9, 9]);
  patcher.submit();
  kit.same(await frame(), before, 'ended');
  surface.destroy();
}
