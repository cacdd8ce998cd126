// What holds for every engine. A test's function runs in the page, and sees only its arguments.

import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { apply, createImage } from 'texpatch/reference';
import { beforeAll, test } from 'vitest';
import { useSite } from '../support/browser.ts';
import { noise } from '../support/images.ts';
import { hasSamples, sample } from '../support/samples.ts';

function file({ width, height, data }) {
  const bytes = PNG.sync.write({ width, height, data: Buffer.from(data) });
  const url = `data:image/png;base64,${bytes.toString('base64')}`;
  return { width, height, data: [...data], url };
}

function filesOf(seed, opaque) {
  const [wall, decal] = [noise(128, 64, seed), noise(45, 27, seed + 1)];
  if (opaque) for (const { data } of [wall, decal]) data.forEach((_, i) => (data[i | 3] = 255));
  const at = { x: 21, y: 7 };
  const patched = createImage({ ...wall, data: wall.data.slice() });
  apply(patched, decal, at);
  return { wall: file(wall), decal: file(decal), patched: file(patched), at };
}

/** Opens an engine's page, and returns the function that declares a test in it. */
export function useEngine(name) {
  const site = useSite(new URL(`${name}/`, import.meta.url));
  let page;
  beforeAll(async () => {
    page = await site.open('', { viewport: { width: 128, height: 64 } });
    await page.waitForFunction('globalThis.kit');
    await page.evaluate(
      (files) => {
        for (const set of Object.values(files)) {
          for (const image of [set.wall, set.decal, set.patched]) {
            image.data = Uint8Array.from(image.data);
            image.texels = { width: image.width, height: image.height, data: image.data };
          }
        }
        Object.assign(kit, files);
      },
      { opaque: filesOf(1, true), clear: filesOf(3, false) },
    );
  });
  const run = (body, argument) =>
    page.evaluate(`(${body})(kit, ${JSON.stringify(argument)}).then(() =>
      kit.patcherFor(kit.renderer).device.queue.onSubmittedWorkDone())`);
  const inPage = (title, body, argument) => test(title, () => run(body, argument));
  return Object.assign(inPage, { run });
}

/** `variants` are settings for the page's `stage`. `exact` ones keep the colour under low alpha. */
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
    kit.assert.isFalse(meter.live.has(surface.texture));
    patcher.destroy();
    kit.assert.isAbove(meter.peakBytes, 0);
    kit.assert.strictEqual(meter.live.size, 0);
    await frame();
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
    await rejects(adopt(renderer, object, { patcher: new kit.Patcher(device) }), 'wrong-owner', /GPUDevice/);
    device.destroy();

    const surface = await adopt(renderer, object);
    const patcher = new kit.Patcher(surface.patcher.device);
    await rejects(adopt(renderer, object, { patcher }), 'wrong-owner', /another Patcher/);
    await rejects(adopt(renderer, object, { components: 3 }), 'wrong-state', /components: 4/);
    await rejects(kit.release(patcher.createSurface({ width: 1, height: 1 })), 'invalid-argument', /adopt/);
    kit.assert.throws(() => kit.texelAt(surface, { x: '0', y: 0 }), kit.PatchError, /hit\.x/);
    kit.assert.isUndefined(kit.texelAt(surface, undefined));
    patcher.destroy();
    await kit.release(surface);
  });
}

async function editing(kit, { lossy, ...settings }) {
  // An engine that premultiplies while decoding never has the colour under low alpha.
  for (const { wall, decal, patched, at } of [kit.opaque, kit.clear]) {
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
  const wrong = [];
  for (let y = 2; y < 64; y += 5) {
    for (let x = 1; x < 128; x += 9) {
      const at = kit.texelAt(surface, pick(x, y));
      const texel = wall.data.subarray((at.y * wall.width + at.x) * 4);
      const off = kit.pixel(shown, x, y).some((value, i) => Math.abs(value - texel[i]) > 8);
      if (off) wrong.push([x, y]);
    }
  }
  // Of 195 hits, a few lie closer to a texel's edge than the rasteriser resolves.
  kit.assert.isAtMost(wrong.length, 4, wrong.join(' '));
  await kit.release(surface);
}

async function minifying(kit, { lossy, ...settings }) {
  for (const { wall, decal, patched, at } of [kit.opaque, kit.clear]) {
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

export function testModel(inPage) {
  const body = async (kit, url) => {
    const { object, frame, pick } = await kit.model(url);
    const before = await frame();
    const surface = await kit.adopt(kit.renderer, object);
    surface.patcher.submit();
    kit.same(await frame(), before, 'adopted');

    // The colour map is the file's first image.
    const glb = await (await fetch(url)).arrayBuffer();
    const length = new DataView(glb).getUint32(12, true);
    const json = JSON.parse(new TextDecoder().decode(glb.slice(20, 20 + length)));
    const { byteOffset = 0, byteLength } = json.bufferViews[json.images[0].bufferView];
    const blob = new Blob([new Uint8Array(glb, 28 + length + byteOffset, byteLength)]);
    const bitmap = await createImageBitmap(blob, { colorSpaceConversion: 'none' });
    const at = kit.texelAt(surface, pick(64, 40));
    const rect = { x: Math.max(0, at.x - 48), y: Math.max(0, at.y - 48), width: 96, height: 96 };
    const context = new OffscreenCanvas(96, 96).getContext('2d', { willReadFrequently: true });
    context.drawImage(bitmap, -rect.x, -rect.y);
    kit.assertTexels(await surface.read({ rect }), context.getImageData(0, 0, 96, 96));

    surface.fill([0, 255, 0, 255], rect);
    surface.patcher.submit();
    const patched = await frame();
    const [red, green] = kit.pixel(patched, 64, 40);
    kit.assert.isAbove(green - red, 60);
    kit.assert.isBelow(kit.differences(patched, before), 3000);
    await kit.release(surface);
    kit.same(await frame(), patched, 'released');
  };
  test.runIf(hasSamples)('paints on a glTF model', () => {
    const glb = readFileSync(sample('textures/cat.glb'), 'base64');
    return inPage.run(body, `data:model/gltf-binary;base64,${glb}`);
  });
}
