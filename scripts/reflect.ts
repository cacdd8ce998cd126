// Turns wgsl/ into one typed module: each file's code and, through wgsl_reflect, its bindings, struct
// offsets, constants and workgroup size. The WGSL stays their only definition, and a renamed field
// is a type error.
//
// An `override` is taken out of the code, and src/gpu/pipelines.ts puts a `const` in its place. Unlike
// WebGPU's own overrides, that can size an array.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { VariableInfo } from 'wgsl_reflect';
import { ResourceType, WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { minifierFor } from './minify-wgsl.ts';

const WGSL = fileURLToPath(new URL('../wgsl', import.meta.url));
const OUTPUT = fileURLToPath(new URL('../src/common/wgsl.generated.ts', import.meta.url));
const INCLUDE = /^#include "(.+)"$/gm;
const CONSTANT = /^const (\w+) = (\d+|0x[\da-f]+)u;/gm;
const OVERRIDE = /^override (\w+) = (\w+?)u?;/gm;

const identifier = (path: string): string =>
  basename(path, '.wgsl').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function bindingKind({ resourceType, access }: VariableInfo): string {
  if (resourceType === ResourceType.Uniform) return 'uniform';
  if (resourceType === ResourceType.Texture) return 'texture';
  if (resourceType === ResourceType.StorageTexture) return 'storage-texture';
  return access === 'read_write' ? 'storage' : 'read-only-storage';
}

const paths = readdirSync(WGSL, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.wgsl'))
  .sort()
  .map((file) => join(WGSL, file));
const minify = minifierFor(paths.map((path) => readFileSync(path, 'utf8').replace(INCLUDE, '')));

/** Each file's export, after those of the files that it includes. */
const exported = new Map<string, string>();

function reflect(path: string): void {
  if (exported.has(path)) return;
  const text = readFileSync(path, 'utf8').replace(/\r/g, '');
  const includes = [...text.matchAll(INCLUDE)].map(([, name = '']) => join(dirname(path), name));
  includes.forEach(reflect);

  const source = text.replace(INCLUDE, '');
  const reflection = new WgslReflect(source);
  const { structs, entry } = reflection;
  const bindings = reflection.getBindGroups()[0]?.filter(Boolean) ?? [];
  const size = entry.compute[0]?.attributes?.find(({ name }) => name === 'workgroup_size')?.value;
  const name = identifier(path);
  const own = Object.fromEntries(bindings.map((it) => [it.name, [it.binding, bindingKind(it)]]));
  const overrides = [...source.matchAll(OVERRIDE)].map(([, key, value]) => `${key}: ${value}`);
  // A size that names constants is known to the code that sets them.
  const workgroup = [size ?? []].flat().map(Number).filter(Number.isFinite);
  const fields = [
    `name: '${basename(path)}'`,
    `code: ${JSON.stringify(minify(source.replace(OVERRIDE, '')))}`,
    workgroup.length > 0 && `workgroup: [${workgroup}]`,
    includes.length > 0 && `includes: [${includes.map(identifier)}]`,
    overrides.length > 0 && `overrides: {${overrides}}`,
    bindings.length > 0 && `bindings: ${JSON.stringify(own)}`,
  ];
  const bound = [
    ...Object.keys(own).map((it) => `'${it}'`),
    ...includes.map((it) => `BindingsOf<typeof ${identifier(it)}>`),
  ];
  const lines = [
    `export const ${name}: Piece<${bound.join(' | ') || 'never'}> = {${fields.filter(Boolean)}};`,
    ...structs.map((it) => {
      const at = Object.fromEntries(it.members.map((member) => [member.name, member.offset / 4]));
      return `export const ${it.name}Layout = ${JSON.stringify({ words: it.size / 4, at })} as const;`;
    }),
    ...[...source.matchAll(CONSTANT)].map(
      ([, key, value]) => `export const ${key}: number = ${value};`,
    ),
  ];
  exported.set(path, lines.join('\n'));
}

paths.forEach(reflect);
writeFileSync(
  OUTPUT,
  [
    '// Generated from wgsl/ by `npm run reflect`.',
    "import type { BindingsOf, Piece } from './piece.ts';",
    ...exported.values(),
    '',
  ].join('\n'),
);
