// Turns wgsl/ into one typed module: each file's code and, through wgsl_reflect, its bindings, struct
// offsets, constants and workgroup size. The WGSL stays their only definition, and a renamed field
// is a type error.
//
// Two kinds of declaration are taken out of the code, and src/gpu/pipelines.ts puts them back. An `override`
// returns as a `const` of the host's value, which unlike WebGPU's own overrides can size an array. A binding
// returns with a new number, so that those of a linked kernel count from 0.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type StructInfo, WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { ALIASED, minifierFor } from './minify-wgsl.ts';

const WGSL = fileURLToPath(new URL('../wgsl', import.meta.url));
const OUTPUT = fileURLToPath(new URL('../src/common/wgsl.generated.ts', import.meta.url));
const INCLUDE = /^#include "(.+)"$/gm;
const CONSTANT = /^const (\w+) = (\d+|0x[\da-f]+)u;/gm;
const OVERRIDE = /^override (\w+).*/gm;
const BINDING = /^@group\(0\) @binding\(\d+\) (var\S*(?: read_write>)? (\w+):.*)/gm;

const identifier = (path: string): string =>
  basename(path, '.wgsl').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const paths = readdirSync(WGSL, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.wgsl'))
  .sort()
  .map((file) => join(WGSL, file));
const texts = paths.map((path) => readFileSync(path, 'utf8'));
const minify = minifierFor(texts.map((text) => text.replace(INCLUDE, '')));

const includesOf = (path: string, text: string): string[] =>
  [...text.matchAll(INCLUDE)].map(([, name]) => join(dirname(path), name));
const included = new Set(paths.flatMap((path, i) => includesOf(path, texts[i])));

/** Each is exported as the name that it has in the minified code. */
const overrides = new Set(
  texts.flatMap((text) => [...text.matchAll(OVERRIDE)].map(([, name]) => name)),
);

/** A struct's fields in order, with an empty name for each word of padding between two. */
const fieldsOf = ({ members }: StructInfo): string[] =>
  members.flatMap(({ name, offset, size }, i) => {
    const padding = (members[i + 1]?.offset ?? 0) - offset - size;
    return [name, ...Array.from({ length: padding / 4 }, () => '')];
  });

/** Each file's export, after those of the files that it includes. */
const exported = new Map<string, string>();

function reflect(path: string): void {
  if (exported.has(path)) return;
  const text = readFileSync(path, 'utf8').replace(/\r/g, '');
  const includes = includesOf(path, text);
  includes.forEach(reflect);

  const source = text.replace(INCLUDE, '');
  const { structs, entry } = new WgslReflect(source);
  const size = entry.compute[0]?.attributes?.find(({ name }) => name === 'workgroup_size')?.value;
  const name = identifier(path);
  const bindings = [...source.matchAll(BINDING)].map(([, code, key]) => [key, minify(code)]);
  // `cover` needs the size of a kernel that counts invocations. One that names overrides is known to the host.
  const invoked = source.includes('global_invocation_id');
  const workgroup = invoked ? [size].flat().map(Number).filter(Number.isFinite) : [];
  // A pipeline is labelled by its kernel and the piece that it paints with, which no other file includes.
  const labels = size !== undefined || (includes.length > 0 && !included.has(path));
  const fields = [
    labels && `name: '${basename(path)}'`,
    `code: ${JSON.stringify(minify(source.replace(OVERRIDE, '').replace(BINDING, '')))}`,
    workgroup.length > 0 && `workgroup: [${workgroup}]`,
    includes.length > 0 && `includes: [${includes.map(identifier)}]`,
    bindings.length > 0 && `bindings: ${JSON.stringify(Object.fromEntries(bindings))}`,
  ];
  const bound = [
    ...bindings.map(([key]) => `'${key}'`),
    ...includes.map((it) => `BindingsOf<typeof ${identifier(it)}>`),
  ];
  const lines = [
    `export const ${name}: Piece<${bound.join(' | ') || 'never'}> = {${fields.filter(Boolean)}};`,
    ...structs.map(
      (it) => `export const ${it.name}Layout = ${JSON.stringify(fieldsOf(it))} as const;`,
    ),
    ...structs.flatMap(({ name, size, members }) =>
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
writeFileSync(
  OUTPUT,
  [
    '// Generated from wgsl/ by `npm run reflect`.',
    "import type { BindingsOf, Piece } from './piece.ts';",
    `export const ALIASES = '${ALIASED.map((type) => `alias ${minify(type)}=${type};`).join('')}';`,
    ...[...overrides].map((name) => `export const ${name} = '${minify(name)}';`),
    ...exported.values(),
    '',
  ].join('\n'),
);
