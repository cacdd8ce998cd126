// What holds for every engine.

/** `variants` are settings for the page's `stage`. `lossy` ones lack the colour under low alpha. */
export function testEditing(inPage, variants) {
  for (const [name, variant] of Object.entries(variants)) {
    inPage(`${name}: shows the file, then the patched file, then stays`, editing, variant);
    inPage(`${name}: finds the texel under a hit`, hitting, variant);
    inPage(`${name}: keeps the mips current`, minifying, variant);
  }

  inPage('shows previews and undo, in the caller’s encoder too', async (kit) => {
    const { wall, decal, patched, at } = kit.opaque;
    const expected = await (await kit.stage(patched.url)).frame();
    const { object, frame } = await kit.stage(wall.url);
    const before = await frame();
    const surface = await kit.adopt(kit.renderer, object);
    const { patcher } = surface;
    const source = patcher.createSource(decal.texels);
    const history = new kit.History(surface);
    const shown = () => {
      const encoder = patcher.device.createCommandEncoder();
      patcher.encode(encoder);
      patcher.device.queue.submit([encoder.finish()]);
      patcher.submitted();
      return frame();
    };
    surface.preview(source, { x: 90, y: 50 });
    await shown();
    surface.preview(source, at);
    kit.same(await shown(), expected, 'preview');
    surface.clearPreview();
    kit.same(await shown(), before, 'no preview');
    surface.apply(source, at);
    kit.same(await shown(), expected, 'patch');
    history.revert();
    surface.preview(source, at);
    await shown();
    await kit.release(surface);
    kit.same(await frame(), before, 'reverted and released');
  });

  inPage('gives one patcher, and one surface until it is released', async (kit) => {
    const { assert, adopt, release, renderer } = kit;
    const { wall, decal, patched, at } = kit.opaque;
    const { object } = await kit.stage(wall.url);
    const [surface, again] = await Promise.all([adopt(renderer, object), adopt(renderer, object)]);
    assert(surface === again && surface.patcher === kit.patcherFor(renderer));
    assert.strictEqual(surface.components, 4);
    surface.apply(surface.patcher.createSource(decal.texels), at);
    release(surface);
    assert.throws(() => surface.fill([0, 0, 0, 0]), /destroyed/);

    const next = await adopt(renderer, object, { components: 3 });
    assert(next !== surface && next.components === 3);
    kit.assertTexels(await next.read(), patched);
    await release(surface);
    next.apply(next.patcher.createSource(wall.texels));
    next.destroy();
    const last = await adopt(renderer, object);
    kit.assertTexels(await last.read(), wall);
    await release(last);
  });

  inPage('is the target of an applyTexture node', async (kit) => {
    const { wall, decal, patched, at } = kit.opaque;
    const expected = await (await kit.stage(patched.url)).frame();
    const { object, frame } = await kit.stage(wall.url);
    const before = await frame();
    const patcher = kit.patcherFor(kit.renderer);
    const load = () => patcher.createSource(decal.texels);
    const target = kit.sceneOf(kit.renderer, object);
    const node = new kit.ApplyTextureNode(patcher, { target, load });
    node.update();
    await node.message('file', 'decal.png');
    const x = (at.x + 0.25 + decal.width / 2) / wall.width - 0.5;
    const y = 0.5 - (at.y - 0.25 + decal.height / 2) / wall.height;
    await node.message('apply', x, y);
    patcher.submit();
    kit.same(await frame(), expected, 'applied');
    await node.message('restore');
    await kit.release(node.surface);
    kit.same(await frame(), before, 'restored');
  });

  inPage('leaves nothing on the device', async (kit) => {
    const { wall, decal, at } = kit.opaque;
    const { object, frame } = await kit.stage(wall.url);
    await frame();
    const { device } = kit.patcherFor(kit.renderer);
    const meter = new kit.Meter(device);
    const patcher = new kit.Patcher(device);
    const surface = await kit.adopt(kit.renderer, object, { patcher });
    surface.apply(patcher.createSource(decal.texels), at);
    await kit.release(surface);
    await patcher.settled();
    kit.assert.isFalse(meter.live.has(surface.texture));
    patcher.destroy();
    kit.assert.isAbove(meter.peakBytes, 0);
    kit.assert.strictEqual(meter.live.size, 0);
    await frame();
  });

  inPage('ignores no option', async (kit) => {
    const { adopt, rejects, renderer, throws } = kit;
    const { object } = await kit.stage(kit.opaque.wall.url);
    const surface = await adopt(renderer, object, { upsideDown: true });
    kit.assert.strictEqual(await adopt(renderer, object), surface);
    await rejects(
      adopt(renderer, object, { upsideDown: false }),
      'wrong-state',
      /upsideDown: true/,
    );
    const [more, uv] = [{ mips: true }, { x: 0, y: 0 }];
    const refusal = ['invalid-argument', /"mips"/];
    await rejects(adopt(renderer, object, {}, more), ...refusal);
    await rejects(kit.release(surface, more), ...refusal);
    throws(() => kit.patcherFor(renderer, more), ...refusal);
    throws(() => kit.sceneOf(renderer, object, more), ...refusal);
    throws(() => kit.sceneOf(renderer, object, {}, more), ...refusal);
    throws(() => kit.texelAt(surface, uv, more), ...refusal);
    throws(() => kit.texelAt(surface, uv, {}, more), ...refusal);
    throws(() => kit.texelAt(surface, uv, { slot: 'map' }), 'invalid-argument', /slot/);
    // What `map` passes is no option.
    kit.assert.lengthOf([uv, uv].map(kit.texelAt.bind(null, surface)), 2);
    await kit.release(surface);
  });

  inPage('refuses bad arguments', async (kit) => {
    const { adopt, rejects, renderer } = kit;
    const { object } = await kit.stage(kit.opaque.wall.url);
    await rejects(adopt({}, object), 'invalid-argument', /is an Object; pass .*WebGPU/);
    await rejects(adopt(renderer, { scene: object }), 'invalid-argument', /^object is an Object/);
    await rejects(adopt(renderer, object, { map: 1 }), 'invalid-argument', /unknown key "map"/);
    await rejects(adopt(renderer, object, { components: 5 }), 'invalid-argument', /1 to 4/);
    await rejects(adopt(renderer, object, { slot: 'nope' }), 'invalid-argument', /nope/);
    await rejects(adopt(renderer, object, { select: () => false }), 'invalid-argument', /select/);
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    await rejects(
      adopt(renderer, object, { patcher: new kit.Patcher(device) }),
      'wrong-owner',
      /GPUDevice/,
    );
    device.destroy();

    const surface = await adopt(renderer, object);
    const patcher = new kit.Patcher(surface.patcher.device);
    await rejects(adopt(renderer, object, { patcher }), 'wrong-owner', /another Patcher/);
    await rejects(adopt(renderer, object, { components: 3 }), 'wrong-state', /components: 4/);
    await rejects(
      kit.release(patcher.createSurface({ width: 1, height: 1 })),
      'invalid-argument',
      /adopt/,
    );
    kit.assert.throws(() => kit.texelAt(surface, { x: '0', y: 0 }), kit.PatchError, /hit\.x/);
    kit.assert.isUndefined(kit.texelAt(surface, undefined));
    await rejects(
      adopt(renderer, object, { upsideDown: true }),
      'wrong-state',
      /upsideDown: false/,
    );
    patcher.destroy();
    await kit.release(surface);
  });
}

async function editing(kit, { lossy, ...settings }) {
  // An engine that premultiplies while decoding never has the colour under low alpha.
  for (const { wall, decal, patched, at } of new Set([kit.opaque, kit.comparable])) {
    const expected = await (await kit.stage(patched.url, settings)).frame();
    const { object, frame } = await kit.stage(wall.url, settings);
    const before = await frame();
    kit.assert.isAbove(kit.differences(before, expected), 1000);
    const surface = await kit.adopt(kit.renderer, object);
    const texels = await surface.read();
    if (!lossy || wall === kit.opaque.wall) kit.assertTexels(texels, wall);
    kit.same(await frame(), before, 'adopted');
    surface.apply(surface.patcher.createSource(decal.texels), at);
    surface.patcher.submit();
    kit.same(await frame(), expected, 'patched');
    await kit.release(surface);
    kit.same(await frame(), expected, 'released');
  }
}

async function hitting(kit, { lossy, ...settings }) {
  const { wall } = kit.opaque;
  const { object, frame, pick, warp } = await kit.stage(wall.url, { ...settings, warped: true });
  const surface = await kit.adopt(kit.renderer, object);
  warp();
  const shown = await frame();
  // Babylon.js's standard material shows an sRGB texture as it is decoded.
  const tone = (byte) => (settings.useSRGBBuffer ? 255 * (byte / 255) ** 2.2 : byte);
  const wrong = [];
  for (let y = 2; y < 64; y += 5) {
    for (let x = 1; x < 128; x += 9) {
      const at = kit.texelAt(surface, pick(x, y));
      const texel = wall.data.subarray((at.y * wall.width + at.x) * 4);
      const off = kit.pixel(shown, x, y).some((value, i) => Math.abs(value - tone(texel[i])) > 8);
      if (off) wrong.push([x, y]);
    }
  }
  // Of 195 hits, a few lie closer to a texel's edge than the rasteriser resolves.
  kit.assert.isAtMost(wrong.length, 4, wrong.join(' '));
  await kit.release(surface);
}

async function minifying(kit, { lossy, ...settings }) {
  for (const { wall, decal, patched, at } of new Set([kit.opaque, kit.comparable])) {
    const expected = await (await kit.stage(patched.url, { ...settings, small: true })).frame();
    const { object, frame } = await kit.stage(wall.url, { ...settings, small: true });
    const before = await frame();
    const surface = await kit.adopt(kit.renderer, object);
    surface.patcher.submit();
    kit.same(await frame(), before, 'adopted');
    surface.apply(surface.patcher.createSource(decal.texels), at);
    await kit.release(surface);
    const furthest = ({ data }) => Math.max(...data.map((v, i) => Math.abs(v - expected.data[i])));
    // The engine's filter rounds in its own way.
    kit.assert.isAtMost(furthest(await frame()), 3);
    kit.assert.isAbove(furthest(before), 20);
  }
}

/**
 * For engines whose materials have several slots. The page's `twoSlots` puts one image in the two `slots`,
 * the second on a UV set that is half of the first.
 */
export function testSlots(inPage, slots) {
  const body = async (kit, [first, second]) => {
    const { adopt, assert, renderer, texelAt } = kit;
    const { mesh, pick } = await kit.twoSlots(kit.opaque.wall.url);
    const surface = await adopt(renderer, mesh, { slot: first });
    const column = (options) => texelAt(surface, pick(40, 30), options)?.x;
    assert.deepEqual([column(), column({ slot: second })], [40, 20]);
    assert.strictEqual(await adopt(renderer, mesh, { slot: second }), surface);
    assert.deepEqual([column(), column({ slot: first })], [20, 40]);
    assert.isUndefined(column({ slot: 'emissive' }));
    await kit.sceneOf(renderer, mesh, { slot: first }).adopt(surface.patcher);
    assert.strictEqual(column(), 20);
    await adopt(renderer, mesh, { slot: first });
    assert.strictEqual(column(), 40);
    await kit.release(surface);
  };
  inPage('finds the texel by the UV set of the slot, where one image is in two', body, slots);
}

/** For engines that upload their image again. The page's `stage` gives the ways to make them. */
export function testRelease(inPage, variants) {
  for (const [name, variant] of Object.entries(variants)) {
    inPage(`${name}: release leaves an image that uploads to the same bytes`, releasing, variant);
  }
}

async function releasing(kit, { lossy, ...settings }) {
  const { wall, patched } = kit.clear;
  const { object, uploadAgain, gpuTexture } = await kit.stage(wall.url, settings);
  const surface = await kit.adopt(kit.renderer, object);
  const { patcher } = surface;
  const uploaded = async () => {
    const source = patcher.createSource(gpuTexture());
    const copy = patcher.createSurface({ width: wall.width, height: wall.height });
    copy.apply(source);
    return { ...wall, data: await copy.read() };
  };
  surface.apply(patcher.createSource(patched.texels));
  surface.fill([130, 101, 73, 1], { x: 0, y: 0, width: 1, height: 1 });
  patcher.submit();
  const edited = await uploaded();
  await kit.release(surface);
  for (const again of uploadAgain) {
    again();
    const { data } = await uploaded();
    // Where it is Firefox that premultiplies the image, it rounds down.
    const steps = kit.inFirefox && settings.premultiplyAlpha ? 1 : 0;
    const near = edited.data.map((it, i) => (it - data[i] === steps ? it : data[i]));
    kit.assertTexels(near, edited);
  }

  const next = await kit.adopt(kit.renderer, object);
  const rect = { x: 0, y: 0, width: 1, height: 1 };
  if (!lossy) kit.assert.deepEqual([...(await next.read({ rect }))], [130, 101, 73, 1]);
  await kit.release(next);
}
