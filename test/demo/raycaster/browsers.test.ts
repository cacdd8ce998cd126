// What differs between browsers in the raycaster. It runs in Chromium and in Firefox.

import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { walls } from '../../../demo/art/index.ts';
import { useSite } from '../../support/browser.ts';
import { assertTexels } from '../../support/images.ts';
import { watchPipelines } from '../pipelines.ts';
import { playerOf } from './player.ts';
import { twinScene } from './twin.ts';

const site = useSite();
let page;
let player;

beforeAll(async () => {
  page = await site.open('raycaster.html', { prepare: watchPipelines });
  player = playerOf(page);
});

test("the canvas shows the reference's frame", async () => {
  const pose = await player.goTo('10.2,7.3,-25,0.1');
  assertTexels((await player.frame()).data, twinScene(walls()).frame(pose));
});

test('neither the first frame nor a spray waits for a kernel', async () => {
  await player.goTo('9.5,7');
  await page.focus('#view');
  for (const [key, answer] of [
    [' ', 'Sprayed'],
    ['r', 'clean'],
  ]) {
    await page.keyboard.press(key);
    await player.rest();
    expect(await player.text('#status')).toContain(answer);
  }
  const { blocking, prepared } = await page.evaluate('pipelines');
  expect(blocking).toEqual([]);
  expect(prepared).toContainEqual(expect.stringContaining('strips'));
});

test("a decal's thumbnail is clear where the decal is", async () => {
  const thumbnail = await page.$('#decals canvas');
  const shown = async () => PNG.sync.read(Buffer.from(await thumbnail.screenshot()));
  const corner = ({ width, data }) => [...data.subarray((3 * width + 3) * 4).subarray(0, 4)];
  const withDecal = await shown();
  await thumbnail.evaluate((canvas) => canvas.getContext('2d').reset());
  const without = await shown();
  expect(withDecal.data.equals(without.data)).toBe(false);
  expect(corner(withDecal)).toEqual(corner(without));
});

test('a second frame starts while the first waits for the GPU, and a third does not', async () => {
  await player.rest();
  const started = await page.evaluate(async () => {
    let frames = 0;
    GPUQueue.prototype.onSubmittedWorkDone = () => new Promise(() => frames++);
    dispatchEvent(new HashChangeEvent('hashchange'));
    for (let i = 0; i < 6; i++) {
      await new Promise(requestAnimationFrame);
      dispatchEvent(new HashChangeEvent('hashchange'));
    }
    return frames;
  });
  expect(started).toBe(2);
});
