// What we write, opened by the real programs. Each test is skipped where its program is absent.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadImage } from 'texpatch/image';
import { encodeLayers, loadLayers } from 'texpatch/layers/files';
import { expect, onTestFinished, test as plainTest } from 'vitest';
import which from 'which';
import { useDawn } from '../support/dawn.ts';
import { imageOf } from '../support/stacks.ts';
import { NAME, sampleStack } from './sample.ts';

const test = await useDawn();
const testWith = (...programs) =>
  programs.every((it) => which.sync(it, { nothrow: true })) ? test : plainTest.skip;
const namesIn = ({ layers }) => layers?.flatMap((it) => [it.name, ...namesIn(it)]) ?? [];

/** Saves the sample as `in.TYPE`, and runs commands that turn it into `out.png` and `out.TYPE`. */
async function expectOpens(patcher, type, commands) {
  const cwd = mkdtempSync(join(tmpdir(), 'texpatch-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const stack = sampleStack(patcher, { plain: true });
  const blob = await encodeLayers(stack, { type, onWarning() {} });
  writeFileSync(join(cwd, `in.${type}`), new Uint8Array(await blob.arrayBuffer()));
  for (const [program, ...words] of commands) execFileSync(program, words, { cwd, stdio: 'pipe' });

  const { data } = await imageOf(stack.output);
  const worst = (other) => data.reduce((most, it, i) => Math.max(most, Math.abs(it - other[i])), 0);
  expect(worst((await loadImage(readFileSync(join(cwd, 'out.png')))).data)).toBeLessThanOrEqual(2);
  const again = await loadLayers(patcher, readFileSync(join(cwd, `out.${type}`)), {
    onWarning() {},
  });
  const trimmed = (it) => namesIn(it).map((name) => name.trim());
  expect(trimmed(again)).toEqual(expect.arrayContaining([NAME.trim(), ...trimmed(stack)]));
  expect(worst(await again.output.read())).toBeLessThanOrEqual(2);
}

testWith('krita', 'xvfb-run')(
  'Krita opens our OpenRaster with its layers and its picture, and we open what it saves',
  ({ patcher }) =>
    expectOpens(
      patcher,
      'ora',
      ['out.png', 'out.ora'].map((it) => [
        'xvfb-run',
        '-a',
        'krita',
        'in.ora',
        '--export',
        '--export-filename',
        it,
      ]),
    ),
);

const GIMP_SCRIPT = `(let ((image (car (gimp-file-load RUN-NONINTERACTIVE "in.psd" "in.psd"))))
  (gimp-file-save RUN-NONINTERACTIVE image (car (gimp-image-get-active-layer image)) "out.psd" "out.psd")
  (gimp-file-save RUN-NONINTERACTIVE image (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE)) "out.png" "out.png"))`;

testWith('gimp-2.10')(
  'GIMP opens our PSD with its layers and its picture, and we open what it saves',
  ({ patcher }) =>
    expectOpens(patcher, 'psd', [
      ['gimp-2.10', '-i', '-d', '-f', '-b', GIMP_SCRIPT, '-b', '(gimp-quit 0)'],
    ]),
);
