// The editor's main job, in Chromium and in Firefox: open a photograph, stamp decals on it, export.

import { readdirSync, readFileSync } from 'node:fs';
import { createImage, crop } from 'texpatch/reference';
import { expect, test, vi } from 'vitest';
import { decals, sampleTexture } from '../../../demo/art/index.ts';
import { assertTexels, noise } from '../../support/images.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { file, imageOf, pngOf, stampAt } from './editor.ts';
import { decodeInBrowser, jpegOf } from './formats.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
// Each test takes dozens of actions and three exports, on a software adapter.
vi.setConfig({ testTimeout: 480_000 });

/** `replace` brings a decal's own alpha, with the colour under it, into the export. */
const BLENDS = ['over', 'over', 'multiply', 'cutout', 'over', 'replace'];

/**
 * Clicks the pixel nearest to a texel, and gives the texel that the status bar names. Firefox is
 * driven in whole pixels, and a pixel spans several texels of a large texture.
 */
async function clickNear(texel) {
  const onPage = await editor.mapping();
  const pixel = onPage(texel).map(Math.round);
  await editor.page.mouse.click(...pixel);
  const hit = (await editor.text('#position')).split(', ').map(Number);
  for (const axis of [0, 1]) expect(Math.abs(onPage(hit)[axis] - pixel[axis])).toBeLessThan(1);
  return hit;
}

async function stampAll(photograph, decalPaths) {
  const original = createImage(await decodeInBrowser(editor.page, readFileSync(photograph)));
  const expected = crop(original);
  await editor.open(photograph);
  for (const [i, path] of decalPaths.entries()) {
    // Along a spiral, so that the first decals overlap and the last ones cross the edges.
    const radius = (0.48 * (i + 1)) / decalPaths.length;
    const near = [
      Math.floor(expected.width * (0.5 + radius * Math.cos(2.4 * i))),
      Math.floor(expected.height * (0.5 + radius * Math.sin(2.4 * i))),
    ];
    const blend = BLENDS[i % BLENDS.length];
    await editor.addStamp(path);
    await editor.choose('Blend', blend);
    stampAt(expected, imageOf(readFileSync(path)), await clickNear(near), { blend });
  }
  await editor.shows('#history', `${decalPaths.length} steps`);
  assertTexels((await editor.exported()).data, expected);

  await editor.saved();
  await editor.reload();
  assertTexels((await editor.exported()).data, expected, 0, 'texels after a reload');
  await editor.click('Revert');
  assertTexels((await editor.exported()).data, original, 0, 'reverted texels');
}

test("drawn decals on a drawn wall give the reference's bytes", async () => {
  const wall = file('wall.jpg', await jpegOf(editor.page, sampleTexture(1024)));
  const drawn = decals().map(({ image }) => image);
  // Noise has colour under every alpha. It is the last, so it is stamped with `replace`.
  const images = [...drawn.slice(0, 5), noise(90, 70)];
  expect(images).toHaveLength(BLENDS.length);
  await stampAll(
    wall,
    images.map((image, i) => file(`decal ${i}.png`, pngOf(image))),
  );
});

test.runIf(hasSamples)("real decals on a 2K photograph give the reference's bytes", async () => {
  const paths = readdirSync(sample('decals')).map((name) => sample(`decals/${name}`));
  await stampAll(sample('textures/Bricks032_2K_Color.jpg'), paths);
});
