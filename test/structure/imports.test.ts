import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** A folder of src/ may import only from the rows above its own: the diagram of docs/architecture.md. */
const LAYERS = [
  ['common'],
  ['memory'],
  ['plan', 'gpu'],
  ['edit', 'encode', 'check'],
  ['runtime'],
  ['api'],
  ['history', 'image', 'paged'],
  ['scene', 'paint', 'index.ts'],
  ['mesh', 'layers'],
  ['adopt', 'sync', 'reference'],
  ['three', 'babylon', 'pixi'],
];

function importsIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.flatMap((name) => {
    const file = join(root, name);
    const found = readFileSync(file, 'utf8').matchAll(
      /^(?:im|ex)port (type )?[^;]*?from '(\.[^']*)'/gm,
    );
    return [...found].map(([, typeOnly, path]) => ({
      file,
      to: join(dirname(file), path),
      typeOnly,
    }));
  });
}

const folderOf = (path) => relative('src', path).split(sep)[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const crossing = importsIn('src').filter(({ file, to }) => folderOf(file) !== folderOf(to));

test('imports point one way', () => {
  expect(crossing.length).toBeGreaterThan(100);
  expect(
    crossing.filter(({ file, to }) => layerOf(to) < 0 || layerOf(to) >= layerOf(file)),
  ).toEqual([]);
});

test('no file imports itself by way of others, except for types outside src/api', () => {
  const imports = importsIn('src').filter(
    ({ file, typeOnly }) => !typeOnly || folderOf(file) === 'api',
  );
  // Files that import nothing are peeled off until only circles are left.
  let left = imports;
  for (let count = -1; count !== left.length; ) {
    count = left.length;
    const importers = new Set(left.map(({ file }) => file));
    left = left.filter(({ to }) => importers.has(to));
  }
  expect(imports.length).toBeGreaterThan(300);
  expect(left).toEqual([]);
});

test('planning and editing know nothing of WebGPU', () => {
  const folders = ['memory', 'plan', 'edit'];
  const files = folders.flatMap((it) =>
    readdirSync(`src/${it}`).map((name) => `src/${it}/${name}`),
  );
  expect(files.filter((file) => /\bGPU[A-Z]/.test(readFileSync(file, 'utf8')))).toEqual([]);
  expect(
    crossing.filter(({ file, to }) => folders.includes(folderOf(file)) && folderOf(to) === 'gpu'),
  ).toEqual([]);
});

test('the reference shares only types with the rest', () => {
  expect(
    crossing.filter(({ file, typeOnly }) => folderOf(file) === 'reference' && !typeOnly),
  ).toEqual([]);
});

test('the demo uses only the public entries', () => {
  expect(importsIn('demo').filter(({ to }) => to.startsWith(`src${sep}`))).toEqual([]);
});
