import { readFileSync } from 'node:fs';

const ENTRIES = {
  texpatch: () => import('texpatch'),
  'texpatch/image': () => import('texpatch/image'),
  'texpatch/paged': () => import('texpatch/paged'),
  'texpatch/scene': () => import('texpatch/scene'),
  'texpatch/sync': () => import('texpatch/sync'),
};

/** The text of each TypeScript example in a page of the docs, by its path from the project's root. */
export function examplesOf(path) {
  const page = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  return [...page.matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code);
}

/** Runs an example with the names of `scope` defined, and gives the value of `result` at its end. */
export function runExample(code, scope, result) {
  const body = code.replaceAll(/^import (.*) from (.*);/gm, 'const $1 = await importEntry($2);');
  const names = Object.keys(scope);
  const start = new Function(
    'importEntry',
    ...names,
    `return (async () => {${body}\nreturn ${result}})()`,
  );
  return start((name) => ENTRIES[name](), ...Object.values(scope));
}
