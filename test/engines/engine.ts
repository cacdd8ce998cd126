// Opens an engine's page. A test's function runs in the page, and sees only its arguments.

import { PNG } from 'pngjs';
import { apply, createImage } from 'texpatch/reference';
import { beforeAll, test } from 'vitest';
import { inFirefox, useSite } from '../support/browser.ts';
import { examplesOf } from '../support/examples.ts';
import { noise } from '../support/images.ts';

/** The docs' examples, in the page's order. */
const [three, babylon, pixi, threeShot, babylonShot, node, show] = examplesOf('docs/engines.md');
export const EXAMPLES = { three, babylon, pixi, threeShot, babylonShot, node, show };

function file({ width, height, data }) {
  const bytes = PNG.sync.write({ width, height, data: Buffer.from(data) });
  const url = `data:image/png;base64,${bytes.toString('base64')}`;
  return { width, height, data: [...data], url };
}

function filesOf(seed, opaque) {
  const [wall, decal] = [noise(128, 64, seed), noise(45, 27, seed + 1)];
  for (const { data } of opaque ? [wall, decal] : []) {
    for (let i = 3; i < data.length; i += 4) data[i] = 255;
  }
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
      (files, inFirefox) => {
        for (const set of Object.values(files)) {
          for (const image of [set.wall, set.decal, set.patched]) {
            image.data = Uint8Array.from(image.data);
            image.texels = { width: image.width, height: image.height, data: image.data };
          }
        }
        // Firefox premultiplies the bitmaps that engines load, and rounds in its own way. So there
        // an engine's own picture of a translucent file is nothing to compare with.
        const comparable = inFirefox ? files.opaque : files.clear;
        Object.assign(kit, files, { comparable, inFirefox });
      },
      { opaque: filesOf(1, true), clear: filesOf(3, false) },
      inFirefox,
    );
    // Babylon.js compiles a shader for videos at its start, which Firefox refuses on Linux.
    if (inFirefox) site.forgive(/CopyVideoToTexture|TEXTURE_EXTERNAL/);
  });
  const run = (body, argument) =>
    page.evaluate(`(${body})(kit, ${JSON.stringify(argument)}).then(() =>
      kit.patcherFor(kit.renderer).device.queue.onSubmittedWorkDone())`);
  const inPage = (title, body, argument) => test(title, () => run(body, argument));
  const inChromium = (title, body, argument) =>
    test.skipIf(inFirefox)(title, () => run(body, argument));
  return Object.assign(inPage, { run, inChromium, page: () => page });
}
