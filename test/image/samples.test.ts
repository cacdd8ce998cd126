import { readdirSync, readFileSync } from 'node:fs';
import { encodeImage, loadImage } from 'texpatch/image';
import { afterAll, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { openBench } from '../support/rig.ts';
import { hasSamples, sample } from '../support/samples.ts';
import { assertOracle } from './oracle.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const suite = hasSamples ? readdirSync(sample('pngsuite')) : ['the suite'];

test.runIf(hasSamples).each(suite)('%s goes through load, GPU and export unchanged', (name) =>
  run(async ({ patcher }) => {
    const file = readFileSync(sample(`pngsuite/${name}`));
    const image = await loadImage(file);
    assertOracle(image, file);
    const exported = await encodeImage(patcher.createSurface(image), { fileTags: image.fileTags });
    assertOracle(image, Buffer.from(await exported.arrayBuffer()));
    expect(await loadImage(exported)).toEqual(image);
  }),
);
