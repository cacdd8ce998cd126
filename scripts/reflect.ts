// Turns wgsl/ into typed modules: each file's code and, through wgsl_reflect, its bindings, struct
// offsets and constants. The WGSL stays their only definition, and a renamed field
// is a type error.
//
// Two things are taken out of the code, and src/gpu/pipelines.ts puts them back. An `override`
// returns as a `const` of the host's value, which unlike WebGPU's own overrides can size an array. A binding's
// attributes return with a new number, so that those of a linked kernel count from 0.

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { ALIASED, minifierFor } from './minify-wgsl.ts';

const WGSL = fileURLToPath(new URL('../wgsl', import.meta.url));
const INCLUDE = /^#include "(.+)"$/gm;
const CONSTANT = /^const (\w+) = (\d+|0x[\da-f]+)u;/gm;
const OVERRIDE = /^override (\w+).*/gm;
const BINDING = /^@group\(0\) @binding\(\d+\) (?=var\S*(?: read_write>)? (\w+):)/gm;

const identifier = (path: string): string =>
  basename(path, '.wgsl').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const paths = readdirSync(WGSL, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.wgsl'))
  .sort()
  .map((file) => join(WGSL, file));
const texts = paths.map((path) => readFileSync(path, 'utf8'));

const includesOf = (path: string, text: string): string[] =>
  [...text.matchAll(INCLUDE)].map(([, name]) => join(dirname(path), name));
const included = new Set(paths.flatMap((path, i) => includesOf(path, texts[i])));

/** The indices of a file and of all that it includes. */
const withIncludes = (index: number): number[] => [
  index,
  ...includesOf(paths[index], texts[index]).flatMap((path) => withIncludes(paths.indexOf(path))),
];

/** What a kernel may be linked with: a format's arithmetic, and if it calls `paint` each piece that has one. */
function programOf(kernel: number): number[] {
  const piece = texts[kernel].includes(' paint(')
    ? /(texel|value|paint)_\w+\.wgsl/
    : /(texel|value)_\w+\.wgsl/;
  return paths.flatMap((path, i) => (i === kernel || piece.test(path) ? withIncludes(i) : []));
}

const minify = minifierFor(
  texts.map((text) => text.replace(INCLUDE, '')),
  texts.flatMap((text, i) => (text.includes('@compute') ? [programOf(i)] : [])),
  paths.map((path) => dirname(path) === WGSL || basename(dirname(path)) === 'shared'),
);

const namesIn = (text: string, declaration: RegExp): string[] => [
  ...new Set([...text.matchAll(declaration)].map(([, name]) => name)),
];

/** Exports, for each such declaration, the name that it has in the minified code. */
const shortNames = (declaration: RegExp): string[] =>
  namesIn(texts.join('\n'), declaration).map((name) => `export const ${name} = '${minify(name)}';`);

/** Each file's export, after those of the files that it includes. */
const exported = new Map<string, string>();

function reflect(path: string): void {
  if (exported.has(path)) return;
  const text = readFileSync(path, 'utf8').replace(/\r/g, '');
  const includes = includesOf(path, text);
  includes.forEach(reflect);

  const source = text.replace(INCLUDE, '');
  const { structs, entry } = new WgslReflect(source);
  const name = identifier(path);
  // A pipeline is labelled by its kernel and the piece that it paints with, which no other file includes.
  const labels = entry.compute.length > 0 || (includes.length > 0 && !included.has(path));
  const fields = [
    labels && `name: '${basename(path)}'`,
    `code: ${JSON.stringify(minify(source.replace(OVERRIDE, '').replace(BINDING, '')))}`,
    includes.length > 0 && `includes: [${includes.map(identifier)}]`,
  ];
  const bound = [
    ...namesIn(source, BINDING).map((it) => `'${minify(it)}'`),
    ...includes.map((it) => `BindingsOf<typeof ${identifier(it)}>`),
  ];
  const lines = [
    `export const ${name}: Piece<${bound.join(' | ') || 'never'}> = {${fields.filter(Boolean)}};`,
    // A struct of another file's types has no known size, and the host writes none such.
    ...structs
      .filter(({ size }) => size > 0)
      .flatMap(({ name, size, members }) =>
        [{ name: 'words', offset: size }, ...members].map(
          (it) => `export const ${`${name}_${it.name}`.toUpperCase()} = ${it.offset / 4};`,
        ),
      ),
    ...[...source.matchAll(CONSTANT)].map(
      ([, key, value]) => `export const ${key}: number = ${value};`,
    ),
  ];
  exported.set(path, lines.join('\n'));
}

// The kernels are alike, and compress better side by side. So the shared files come first.
paths.filter((path) => dirname(path) !== WGSL).forEach(reflect);
paths.forEach(reflect);

function write(name: string, lines: readonly string[]): void {
  const text = ['// Generated from wgsl/ by `npm run reflect`.', ...lines, ''].join('\n');
  const file = new URL(`../src/common/${name}.generated.ts`, import.meta.url);
  // Another run of the tests may be reading it.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
}

write('bindings', shortNames(BINDING));
write('wgsl', [
  "import type { BindingsOf, Piece } from './piece.ts';",
  `export const ALIASES = '${ALIASED.map((type) => `alias ${minify(type)}=${type};`).join('')}';`,
  ...shortNames(OVERRIDE),
  ...exported.values(),
]);
