import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** A folder of src/ may import only from the rows above its own: the diagram of docs/architecture.md. */
const LAYERS = [
  ['common'],
  ['plan'],
  ['gpu'],
  ['encode', 'check'],
  ['record'],
  ['api'],
  ['history', 'reference', 'image', 'paged'],
  ['scene', 'index.ts'],
  ['adopt', 'sync'],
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

test('the reference shares only types with the rest', () => {
  expect(
    crossing.filter(({ file, typeOnly }) => folderOf(file) === 'reference' && !typeOnly),
  ).toEqual([]);
});

test('the demo uses only the public entries', () => {
  expect(importsIn('demo').filter(({ to }) => to.startsWith(`src${sep}`))).toEqual([]);
});
