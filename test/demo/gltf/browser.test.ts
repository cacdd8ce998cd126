// The real worker and its decoders, from a production build.

import { expect, test, vi } from 'vitest';
import { useSite } from '../../support/browser.ts';
import {
  dracoModel,
  gltfWithFiles,
  joinGlb,
  KTX2_QUARTERS,
  ktx2Model,
  meshoptModel,
  riggedModel,
  solidPng,
  sphereModel,
  splitGlb,
} from './fixtures.ts';
import { read, write } from './node.ts';

const site = useSite(new URL('page/', import.meta.url));
const base64 = (bytes) => Buffer.from(bytes).toString('base64');

/** Packs, reads and exports a model in the page. */
async function roundTrip(files, image) {
  const picked = files.map(([name, data]) => fileOf(name, data));
  const { data } = await gltf.packModel(picked, progress());
  const reports = [];
  const { sets } = await gltf.readModel(
    data,
    progress((done) => reports.push(done)),
  );
  const { color, normal } = sets[1].slots;
  const decoded =
    color.image.type === 'image/ktx2' && (await gltf.decodeKtx2(color.image.data, progress()));
  const edit = { materials: [1], slot: 'color', image: fileOf('a.png', image) };
  return {
    packed: await base64Of(data),
    arrays: await Promise.all(
      sets.flatMap((it) => [it.positions, it.normals, it.indices].map(base64Of)),
    ),
    sharesUvs: color.uvs === normal.uvs,
    firstTexel: decoded ? [...decoded.data.subarray(0, 4)] : undefined,
    exported: await base64Of(await gltf.writeModel(data, [edit], progress())),
    reports,
  };
}

test.each([
  ['.gltf', () => gltfWithFiles(), []],
  ['Draco', async () => ({ 'a.glb': await dracoModel() }), ['draco']],
  ['meshopt', async () => ({ 'a.glb': await meshoptModel() }), ['meshopt']],
  ['KTX2', () => ({ 'a.glb': ktx2Model() }), ['basis']],
])(
  'a %s model opens and exports as in Node, with only its decoder',
  async (kind, build, needed) => {
    const urls = [];
    const page = await site.open('', {
      prepare: (it) => it.on('request', (request) => urls.push(request.url())),
    });
    const files = Object.entries(await build()).map(([name, bytes]) => [name, base64(bytes)]);
    const image = solidPng([1, 2, 3, 255]);
    const result = await page.evaluate(roundTrip, files, base64(image));

    const packed = Buffer.from(result.packed, 'base64');
    const { sets } = await read(packed);
    const arrays = sets.flatMap((it) => [it.positions, it.normals, it.indices]);
    expect(result.arrays).toEqual(arrays.map(({ buffer }) => base64(buffer)));
    expect(result.exported).toBe(
      base64(await write(packed, [{ materials: [1], slot: 'color', image }])),
    );
    expect(result.sharesUvs).toBe(true);
    expect(result.firstTexel).toEqual(kind === 'KTX2' ? KTX2_QUARTERS[0] : undefined);
    expect(result.reports.length).toBeGreaterThan(1);
    expect(['draco', 'meshopt', 'basis'].filter((name) => urls.join().includes(name))).toEqual(
      needed,
    );
    expect(urls.filter((url) => !url.startsWith(site.url) && !url.startsWith('data:'))).toEqual([]);
  },
);

test('a 64-bit id in extras keeps its digits', async () => {
  const { json, binary } = splitGlb(riggedModel());
  const glb = joinGlb(JSON.stringify(json).replace('"kept"', '18446744073709551615'), binary);
  const page = await site.open();
  const image = base64(solidPng([1, 2, 3, 255]));
  const { exported } = await page.evaluate(roundTrip, [['a.glb', base64(glb)]], image);
  expect(Buffer.from(exported, 'base64').includes('"note":18446744073709551615')).toBe(true);
});

test('an abort ends the worker', async () => {
  const page = await site.open();
  const name = await page.evaluate(
    (glb) => {
      const controller = new AbortController();
      const aborting = progress(() => controller.abort(), controller.signal);
      return gltf.readModel(fileOf('a.glb', glb), aborting).catch((error) => error.name);
    },
    base64(sphereModel(200_000)),
  );
  expect(name).toBe('AbortError');
  await vi.waitFor(() => expect(page.workers()).toEqual([]), 60_000);
});

test('a refusal reaches the page, and an image is no model', async () => {
  const page = await site.open();
  const open = (bytes) =>
    page.evaluate(
      (data) => gltf.packModel([fileOf('a.glb', data)], progress()).catch((error) => error.message),
      base64(bytes),
    );
  expect(await open(riggedModel().subarray(0, 500))).toMatch('cut short');
  expect(await open(solidPng([0, 0, 0, 0]))).toBeUndefined();
});
