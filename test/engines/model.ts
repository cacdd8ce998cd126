import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { hasSamples, sample } from '../support/samples.ts';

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
    if (!kit.show) return;

    const plain = surface.patcher.createSurface({ width: 16, height: 16 });
    plain.fill([0, 0, 255, 255]);
    const display = kit.show(kit.renderer, object, plain);
    plain.patcher.submit();
    const [shownRed, , shownBlue] = kit.pixel(await frame(), 64, 40);
    kit.assert.isAbove(shownBlue - shownRed, 60);
    const x = Math.floor((at.x * 16) / surface.width);
    const y = Math.floor((at.y * 16) / surface.height);
    kit.assert.deepEqual(display.texelAt(pick(64, 40)), { x, y });
    display.destroy();
    // three.js has built the mips again, and rounds in its own way.
    kit.assert.isBelow(kit.differences(await frame(), patched), kit.inFirefox ? 40 : 20);
  };
  test.runIf(hasSamples)('paints on a glTF model', () => {
    const glb = readFileSync(sample('textures/cat.glb'), 'base64');
    return inPage.run(body, `data:model/gltf-binary;base64,${glb}`);
  });
}
