// Saving and opening OpenRaster and PSD.

import { readdirSync, readFileSync } from 'node:fs';
import { getCompositeImageData, readPsd, writePsd } from 'ag-psd';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { PatchError } from 'texpatch';
import { loadImage } from 'texpatch/image';
import { encodeLayers, loadLayers } from 'texpatch/layers/files';
import { expect } from 'vitest';
import { noisePng } from '../image/png.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, random } from '../support/images.ts';
import { rejects } from '../support/rig.ts';
import { hasSamples, sample } from '../support/samples.ts';
import { imageOf, smallStack } from '../support/stacks.ts';
import { NAME, sampleStack } from './sample.ts';

const test = await useDawn();
const quiet = { onWarning() {} };
const stored = (type) => readFileSync(new URL(`stack-v1.${type}`, import.meta.url));

/** The tree, with every property. */
const outlineOf = ({ layers }) =>
  layers?.map((it) => [
    [
      it.kind,
      it.name,
      it.visible,
      it.opacity,
      it.blend,
      it.clipped,
      it.alphaLocked,
      it.passThrough,
    ],
    it.mask && it.maskEnabled,
    outlineOf(it),
  ]);

async function withWarnings(call, ...args) {
  const warnings = [];
  const options = { ...args.pop(), onWarning: (message) => warnings.push(message) };
  return [await call(...args, options), warnings];
}

for (const [type, lost] of [
  [
    'ora',
    [
      /lacks subtract.*"Layer 9".*than Krita/,
      /"Group" passes through/,
      /lacks normal-map.*"Layer 10"/,
    ],
  ],
  ['psd', [/fill layer "Plaster"/, /lacks erase.*"Layer 8"/, /lacks normal-map.*"Layer 10"/]],
]) {
  const expectedOutline = (stack) => {
    const outline = outlineOf(stack);
    if (type === 'psd') outline[0][0] = outline[0][0].with(0, 'paint').with(6, false);
    return outline;
  };

  test(`a saved ${type} names what others will miss, and opens as it was; so does a stored one`, async ({
    patcher,
  }) => {
    const stack = sampleStack(patcher);
    const [blob, warnings] = await withWarnings(encodeLayers, stack, { type });
    expect(warnings).toEqual(lost.map((it) => expect.stringMatching(it)));
    for (const file of [blob, stored(type)]) {
      const progress = [];
      const [opened, more] = await withWarnings(loadLayers, patcher, file, {
        onProgress: (it) => progress.push(it),
      });
      expect([more, outlineOf(opened)]).toEqual([[], expectedOutline(stack)]);
      expect(opened.layers[1].name).toBe(NAME);
      expect([progress.at(-1), progress]).toEqual([1, progress.toSorted()]);
      assertTexels(await opened.output.read(), await imageOf(stack.output));
    }
  });

  test(`${type} holds a float stack in 16 bits, and any one map of a material`, async ({
    patcher,
  }) => {
    const floats = sampleStack(patcher, { format: 'rgba32float', plain: true });
    const opened = await loadLayers(patcher, await encodeLayers(floats, { type, ...quiet }));
    assertTexels(await opened.output.read(), await imageOf(floats.output), 2e-4);
    floats.layers[1].surface.fill([7, 0, 0, 1]);
    const [bright, warnings] = await withWarnings(encodeLayers, floats, { type });
    const [red] = await (await loadLayers(patcher, bright, quiet)).layers[1].surface.read();
    expect([red, warnings.some((it) => /clamped/.test(it))]).toEqual(
      type === 'psd' ? [7, false] : [1, true],
    );

    const maps = { color: {}, rough: { format: 'r8unorm', width: 70, height: 140 } };
    const stack = sampleStack(patcher, { maps, plain: true });
    stack.layers[1].surfaces.rough.fill([90, 0, 0, 200]);
    stack.layers[1].blends = { rough: 'over' };
    expect((await withWarnings(encodeLayers, stack, { type }))[1][0]).toMatch(/not saved: rough/);
    const [grey, more] = await withWarnings(
      loadLayers,
      patcher,
      await encodeLayers(stack, { type, map: 'rough', ...quiet }),
      {},
    );
    const greens = (await grey.output.read()).filter((_, i) => i % 4 === 1);
    assertTexels(greens, await imageOf(stack.outputs.rough));
    expect(more).toEqual([]);
  });

  test(`a cut or corrupted ${type} opens or gets a PatchError, and leaves nothing behind`, async ({
    patcher,
    meter,
  }) => {
    const small = smallStack(patcher, { width: 9, height: 7 });
    small.add({ parent: small.addGroup() }).surface.fill([1, 2, 3, 4]);
    small.add().addMask().fill([9]);
    const [file, next] = [
      new Uint8Array(await (await encodeLayers(small, { type })).arrayBuffer()),
      random(1),
    ];
    small.destroy();
    for (const share of [0.01, 0.3, 0.6, 0.95])
      await rejects(
        loadLayers(patcher, file.slice(0, share * file.length), quiet),
        'bad-image',
        /truncated/,
      );
    let refused = 0;
    for (let round = 0; round < 150; round++) {
      const bytes = file.slice();
      for (let i = 0; i < 2; i++) bytes[Math.floor(next() * bytes.length)] ^= 1 << (8 * next());
      const outcome = await loadLayers(patcher, bytes, quiet).then(
        (it) => it.destroy(),
        (error) => error,
      );
      if (outcome) expect(outcome, `round ${round}`).toBeInstanceOf(PatchError);
      refused += Number(Boolean(outcome));
    }
    expect(refused).toBeGreaterThan(10);
    patcher.submit();
    await patcher.settled();
    expect([...meter.live.keys()].filter(({ label }) => label.startsWith('layers'))).toEqual([]);
  });

  test(`saving and opening ${type} can be cancelled, and a stack must not change meanwhile`, async ({
    patcher,
  }) => {
    const stack = sampleStack(patcher, { plain: true });
    for (const call of [
      (it) => encodeLayers(stack, { type, ...it }),
      (it) => loadLayers(patcher, stored(type), it),
    ]) {
      const control = new AbortController();
      const onProgress = () => control.abort('stop');
      await expect(call({ ...quiet, signal: control.signal, onProgress })).rejects.toBe('stop');
    }
    const saving = encodeLayers(stack, { type, ...quiet });
    stack.layers[1].surface.clear();
    await rejects(saving, 'wrong-state', /changed while/);
  });
}

const { file: PNG, image: STAMP } = noisePng({ width: 8, height: 6 });
const oraOf = (layers, { size = 'w="200" h="70"', ...files } = {}) =>
  zipSync({
    'stack.xml': strToU8(`\ufeff<image ${size}><stack>${layers}</stack></image>`),
    'a.png': PNG,
    ...files,
  });

test("an OpenRaster file has the standard's parts, with its type first and stored", async ({
  patcher,
}) => {
  const stack = sampleStack(patcher, { width: 600, plain: true });
  const bytes = new Uint8Array(await (await encodeLayers(stack)).arrayBuffer());
  expect(strFromU8(bytes.subarray(30, 54))).toBe('mimetypeimage/openraster');
  const files = unzipSync(bytes);
  assertTexels((await loadImage(files['mergedimage.png'])).data, await imageOf(stack.output));
  expect(await loadImage(files['Thumbnails/thumbnail.png'])).toMatchObject({
    width: 256,
    height: 29,
  });
  expect(strFromU8(files['stack.xml'])).not.toContain('<b');
});

test("another program's OpenRaster opens sparsely, and what it loses is named", async ({
  patcher,
}) => {
  const layers = `
    <text name="Title"/>
    <layer name="Burn" src="a.png" composite-op="krita:linear_burn" opacity=" 0,5 " x="-3"/>
    <stack isolation="auto"><layer src="a.png" composite-op="svg:multiply" visibility="hidden"/></stack>
    <stack name="Masked"><layer src="a.png" composite-op="svg:dst-in"/><layer src="a.png" x="130" y="64"/></stack>`;
  const [stack, warnings] = await withWarnings(loadLayers, patcher, oraOf(layers), {});
  expect(warnings).toEqual(
    [/"Burn" has the blend krita:linear_burn/, /text "Title"/, /"Burn" goes past/].map((it) =>
      expect.stringMatching(it),
    ),
  );
  const [masked, passing, burn] = stack.layers;
  expect([masked.mask.blank, passing.passThrough, passing.layers[0].visible, burn.opacity]).toEqual(
    [0, true, false, 0.5],
  );
  const { surface } = masked.layers[0];
  expect(surface.bounds).toEqual({ x: 128, y: 64, width: 64, height: 6 });
  assertTexels(await surface.read({ rect: { x: 130, y: 64, width: 8, height: 6 } }), STAMP);

  const other = oraOf('<layer src="a.png" opacity="0.5"/>', {
    size: 'w="8" h="6"',
    'mergedimage.png': PNG,
  });
  expect((await withWarnings(loadLayers, patcher, other, {}))[1]).toEqual([
    expect.stringMatching(/differs from the one saved/),
  ]);
});

test('a file of another kind, or past a limit, is refused by name', async ({ patcher }) => {
  const nested = (depth) => (depth > 0 ? [{ children: nested(depth - 1) }] : []);
  const psdOf = (children) => new Uint8Array(writePsd({ width: 4, height: 4, children }));
  const huge = Uint8Array.from(PNG);
  for (const at of [16, 20]) new DataView(huge.buffer).setUint32(at, 30_000);
  for (const [file, code, words] of [
    [PNG, 'bad-image', /an image of the type PNG; pass an OpenRaster or PSD/],
    [strToU8('gimp xcf v011'), 'bad-image', /XCF/],
    [zipSync({ 'maindoc.xml': PNG }), 'bad-image', /KRA/],
    [oraOf('<layer'), 'bad-image', /stack.xml cannot be read/],
    [
      oraOf('<layer name="Dirt" src="b.png"/>'),
      'bad-image',
      /lacks "b.png", the image of the layer "Dirt"/,
    ],
    [
      oraOf('<layer src="a.png"/>', { 'a.png': PNG.subarray(0, 60) }),
      'bad-image',
      /a.png: The PNG file is truncated/,
    ],
    [oraOf('<layer src="a.png" x="left"/>'), 'bad-image', /x is "left"/],
    [oraOf('', { size: 'w="8" h="8" texpatch:version="2"' }), 'bad-image', /later texpatch/],
    [oraOf('', { size: 'w="70000" h="8"' }), 'limit', /70000 × 8/],
    [
      oraOf('<layer name="Sky" src="a.png"/>', { 'a.png': huge }),
      'limit',
      /layer "Sky".*30000 × 30000/,
    ],
    [oraOf('<layer src="a.png"/>'.repeat(1025)), 'limit', /1025 layers/],
    [oraOf('<stack>'.repeat(16) + '</stack>'.repeat(16)), 'limit', /16 levels/],
    [oraOf(' '.repeat(5 * 2 ** 20)), 'limit', /stack.xml has/],
    [psdOf(nested(16)), 'limit', /16 levels/],
    [psdOf(Array(1025).fill({})), 'limit', /1025 layers/],
    [psdOf([]).with(25, 9), 'bad-image', /Lab colour/],
  ])
    await rejects(loadLayers(patcher, file, quiet), code, words);
  await rejects(encodeLayers(smallStack(patcher), { type: 'xcf' }), 'invalid-argument', /ora.*psd/);
});

const LOST = {
  'adjustment-mask.psd': /"Brightness.Contrast 1" has the adjustment/,
  'blend-modes_vivid-light.psd': /"Ellipse 1" has the blend vivid light/,
  'colormodes_4x4_8bit_cmyk.psd': /CMYK/,
};

for (const name of hasSamples ? readdirSync(sample('layered')) : [])
  test(`${name} matches its composite, or names what is lost`, async ({ patcher }) => {
    const file = readFileSync(sample(`layered/${name}`));
    const [stack, warnings] = await withWarnings(loadLayers, patcher, file, {});
    if (LOST[name]) return void expect(warnings[0]).toMatch(LOST[name]);
    const [own, { data }] = [
      await stack.output.read(),
      getCompositeImageData(readPsd(file, { useRawData: true })),
    ];
    const onWhite = (texels, i, full) =>
      255 * (1 - (texels[i | 3] / full) * (1 - texels[i] / full));
    const fulls = data.BYTES_PER_ELEMENT === 2 ? [1, 65535] : [255, 255];
    const worst = own.reduce(
      (most, _, i) =>
        Math.max(most, Math.abs(onWhite(own, i, fulls[0]) - onWhite(data, i, fulls[1]))),
      0,
    );
    expect(worst).toBeLessThanOrEqual(4);
  });
