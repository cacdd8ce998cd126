// No tool waits for a kernel: the editor has prepared its own, or a general one that stands in.

import { beforeAll, expect, test } from 'vitest';
import { watchPipelines } from '../pipelines.ts';
import { useEditorSite } from './site.ts';

const site = useEditorSite();
let editor;

beforeAll(async () => {
  editor = await (await site.visit({ before: watchPipelines, lasting: true })).ready();
});

const stroke = () =>
  editor.drag([
    [20, 20],
    [80, 50],
  ]);

/** Takes eight steps, with each tool at its first settings and then with others. */
async function useEveryTool() {
  await editor.click('Stamp');
  for (const [blend, settings] of [
    ['over', { Scale: 100, Rotation: 0 }],
    ['soft-light', {}],
    ['cutout', { Scale: 10, Rotation: 30 }],
  ]) {
    await editor.choose('Blend', blend);
    await editor.set(settings);
    await editor.tap(50, 30);
  }
  await editor.click('Brush');
  for (const blend of ['over', 'multiply']) {
    await editor.choose('Blend', blend);
    await stroke();
  }
  await editor.click('Clone');
  await editor.page.keyboard.down('Alt');
  await editor.tap(10, 10);
  await editor.page.keyboard.up('Alt');
  await stroke();
  for (const tool of ['Eraser', 'Restore']) {
    await editor.click(tool);
    await stroke();
  }
}

test.each([
  ['8-bit', 'rgba8unorm'],
  ['16-bit', 'rgba32float'],
])('no submit compiles a kernel on a texture of depth %s', async (depth, format) => {
  await editor.openBlank(256, 256, { depth, fill: 'White' });
  await useEveryTool();
  await editor.shows('#history', '8 steps');
  await editor.click('Undo');
  await editor.saved();
  await editor.drawn();

  const { blocking, prepared } = await editor.page.evaluate('pipelines');
  expect(blocking).toEqual([]);
  expect(prepared).toContainEqual(expect.stringContaining(`blend.wgsl ${format}`));
});
