import { readFileSync } from 'node:fs';

/** The text of each TypeScript example in a page of the docs, by its path from the project's root. */
export function examplesOf(path) {
  const page = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  return [...page.matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code);
}
