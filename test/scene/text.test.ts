import fc from 'fast-check';
import { PatchError } from 'texpatch';
import { ApplyTextureNode } from 'texpatch/scene';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { numbered } from '../support/images.ts';
import { rejects } from '../support/rig.ts';

const test = await useDawn();

function nodeOn(patcher) {
  const source = patcher.createSource(numbered(1, [1]));
  const target = patcher.createSurface({ width: 4, height: 4 });
  return new ApplyTextureNode(patcher, { target, load: () => source });
}

const AT = { x: 0.1, y: -0.2 };
const UNDERSTOOD = [
  [['position', 0.1, -0.2], AT],
  [['position', '0.1', ' -0.2 '], AT],
  [['position', '0.1 -0.2'], AT],
  [['position(0.1,-0.2)'], AT],
  [['  Position ( +.1 ,\t-2e-1 ) ;\r\n'], AT],
  [['\uFEFFPOSITION\u00A00.1\u00A0−0.2'], AT],
  [['blend'], { blend: true }],
  [['blend()'], { blend: true }],
  [['blend', undefined], { blend: true }],
  [['Blend ON'], { blend: true }],
  [['clean', 'True'], { clean: true }],
  [['clean', 1], { clean: true }],
  [['clean("off")'], { clean: false }],
  [['threshold', '128'], { threshold: 128 }],
  [['threshold(7.0)'], { threshold: 7 }],
  [['file My Decal.PNG'], { file: 'My Decal.PNG' }],
  [['file("a, b (2).png")'], { file: 'a, b (2).png' }],
  [["FILE 'a.png' "], { file: 'a.png' }],
  [['file “a b.png”'], { file: 'a b.png' }],
  [['file C:\\art\\a.png'], { file: 'C:\\art\\a.png' }],
  [['file', '(old) a (2)'], { file: '(old) a (2)' }],
  [['file', 12], { file: '12' }],
];

for (const [args, settings] of UNDERSTOOD) {
  test(`understands ${JSON.stringify(args)}`, async ({ patcher }) => {
    const node = nodeOn(patcher);
    await node.message(...args);
    expect(node.settings).toMatchObject(settings);
  });
}

const REFUSED = [
  [['aply'], /"aply".*file name, position x y, apply \[x y\]/],
  [[''], /send one of/],
  [['constructor'], /send one of/],
  [[7], /a string/],
  [['position 1'], /1 argument; write "position x y"/],
  [['position 0,1 0,2'], /decimals take a point/],
  [['position(0.1, 0.2'], /a number/],
  [['position', Number.NaN, 0], /x is NaN/],
  [['position 0x10 0'], /a number/],
  [['position', null, 0], /null/],
  [['blend yes'], /true\/false, on\/off or 1\/0/],
  [['threshold 256'], /from 0 to 255/],
  [['threshold 0.5'], /an integer/],
  [['file'], /write "file name"/],
  [['file ""'], /some text/],
  [['reset now'], /write "reset"/],
];

for (const [args, words] of REFUSED) {
  test(`refuses ${JSON.stringify(args)} and stays usable`, async ({ patcher }) => {
    const node = nodeOn(patcher);
    const before = node.settings;
    await rejects(node.message(...args), 'invalid-argument', words);
    await node.message('blend');
    expect(node.settings).toEqual({ ...before, blend: true });
  });
}

test('any spelling of a position gives its numbers', ({ patcher }) => {
  const node = nodeOn(patcher);
  const space = fc.constantFrom('', ' ', '\t', '  ');
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((it) => it + 0);
  const parts = [fc.mixedCase(fc.constant('position')), number, number, space, space, fc.boolean()];
  const property = fc.asyncProperty(...parts, async (name, x, y, a, b, brackets) => {
    await node.message(
      brackets ? `${a}${name}${b}(${a}${x}${b},${a}${y})${b}` : `${name} ${x} ${a}${y}`,
    );
    expect(node.settings).toMatchObject({ x, y });
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any text either runs or gets a PatchError, and then changes nothing', ({ patcher }) => {
  const node = nodeOn(patcher);
  const words = [
    'file',
    'apply',
    'blend',
    'threshold',
    'position',
    ' ',
    '(',
    ')',
    ',',
    '"',
    '1',
    '-',
    '.',
  ];
  const piece = fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary', maxLength: 3 }));
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const before = node.settings;
    await node.message(pieces.join('')).catch((error) => {
      expect(error).toBeInstanceOf(PatchError);
      expect(node.settings).toEqual(before);
    });
  });
  return fc.assert(property, { seed: 2, numRuns: 2000 });
});
