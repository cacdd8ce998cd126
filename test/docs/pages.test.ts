import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BLENDS } from '../../src/common/blends.ts';

const read = (path) => readFileSync(path, 'utf8');
const pages = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.for(['README.md', ...pages])('every link of %s leads somewhere', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('the API names every error code and every blend', () => {
  const codes = [...read('src/common/errors.ts').matchAll(/\| '(.*)'/g)].map(([, code]) => code);
  const names = [...codes, ...Object.keys(BLENDS)];
  expect(codes).toContain('limit');
  expect(names.filter((name) => !read('docs/api.md').includes(`\`${name}\``))).toEqual([]);
});
