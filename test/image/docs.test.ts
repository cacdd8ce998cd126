import * as images from 'texpatch/image';
import * as paged from 'texpatch/paged';
import { apply, createImage, fill } from 'texpatch/reference';
import { afterAll, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { examplesOf } from '../support/examples.ts';
import { assertTexels } from '../support/images.ts';
import { openBench } from '../support/rig.ts';
import { runExample } from '../support/run-example.ts';
import { assertImage, readBlob } from './oracle.ts';
import { GREY, noisePng } from './png.ts';
import { fixture } from './variants.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const [stamping, heightMap, tagged, large, ...untested] = examplesOf('docs/images.md');
const entries = { 'texpatch/image': images, 'texpatch/paged': paged };
const exported = async (example, scope) =>
  readBlob(await runExample(example, entries, scope, 'png'));

test('every example is run', () => expect(untested).toEqual([]));

test('the decal is in the export', () =>
  run(async ({ patcher }) => {
    const [wall, decal] = [
      noisePng({ width: 20, height: 16 }),
      noisePng({ width: 7, height: 5, seed: 2 }),
    ];
    const expected = createImage(wall.image);
    apply(expected, createImage(decal.image), { x: 8, y: 4, blend: 'over' });
    const png = await exported(stamping, { patcher, wallFile: wall.file, decalFile: decal.file });
    assertTexels(png.data, expected);
  }));

test('the height map comes back as 16-bit grey', () =>
  run(async ({ patcher }) => {
    const { file, image } = noisePng({ width: 5, height: 3, type: GREY, depth: 16 });
    const [expected, half] = [createImage(image), 32768 / 65535];
    fill(expected, [half, half, half, 1], { x: 0, y: 0, width: 2, height: 1 });
    const png = await exported(heightMap, { patcher, heightFile: file });
    expect(png).toMatchObject({ colorType: GREY, depth: 16 });
    assertTexels(png.data, expected);
  }));

test('the large map comes back, and fills the bar', () =>
  run(async ({ patcher }) => {
    const { file, image } = noisePng({ width: 9000, height: 2 });
    const scope = { patcher, mapFile: file, controller: new AbortController(), bar: { value: 0 } };
    assertTexels((await exported(large, scope)).data, image);
    expect(scope.bar.value).toBe(1);
  }));

test('the sky comes back with its tags', () =>
  run(async ({ patcher }) => {
    const skyFile = fixture('aces.exr');
    const exr = await runExample(tagged, entries, { patcher, skyFile }, 'exr');
    assertImage(await images.loadImage(exr), await images.loadImage(skyFile));
  }));
