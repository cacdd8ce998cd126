// The cases as the one script that a GPU host gets, on a device in compatibility mode.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';

const node = (...args) =>
  promisify(execFile)(process.execPath, args, { env: { ...process.env, TEXPATCH_RUNS: '2' } });

beforeAll(() => node('--import', 'tsx', 'scripts/bundle.ts', 'test/conformance/standalone.ts'));

test.each(['field', 'flow', 'textures', 'costs', 'random programs'])('%s', async (group) => {
  const { stdout } = await node('build/conformance.mjs', '--compatibility', `${group}:`);
  expect(stdout).toMatch(/, compatibility\n(\d+) of \1 cases passed/);
});
