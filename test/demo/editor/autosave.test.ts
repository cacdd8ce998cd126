import { readFileSync } from 'node:fs';
import { crop } from 'texpatch/reference';
import { describe, expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { file, pngOf, stampAt } from './editor.ts';
import { planted } from './saves.ts';
import { useEditorSite } from './site.ts';

const site = useEditorSite();
const decal = noise(15, 10, 2);
const original = noise(300, 40);

const loseDevice = ({ page }) => page.evaluate(() => gpu.devices.at(-1).destroy());

/** A closed tab lets go of its lock a little later. */
async function locksReleased(context) {
  const blank = await site.open('', {
    context,
    prepare: (page) => page.setJavaScriptEnabled(false),
  });
  await expect
    .poll(() => blank.evaluate('navigator.locks.query()'), { timeout: 60_000 })
    .toMatchObject({ held: [] });
  await blank.close();
}

/** Runs in the page: keeps every save waiting until `releaseSaves()`, as a busy disk would. */
async function holdSaves() {
  const opening = indexedDB.open('texpatch-editor');
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  const heads = opening.result.transaction('heads', 'readwrite').objectStore('heads');
  let held = true;
  const keepBusy = () => held && heads.count().addEventListener('success', keepBusy);
  keepBusy();
  globalThis.releaseSaves = () => {
    held = false;
  };
}

const VERSION_1 = readFileSync(new URL('autosave-v1.json', import.meta.url), 'utf8');

describe('one piece of work', () => {
  const expected = crop(original);
  let editor;
  const stamp = async (at) => {
    await editor.click('decal.png', 'radio');
    await editor.tap(...at);
    stampAt(expected, decal, at, { blend: 'over' });
  };

  test('comes back after a reload, with its stamps and its original', async () => {
    editor = await (await site.visit({ lasting: true })).ready();
    await editor.open(file('wall.png', pngOf(original)));
    await editor.addStamp(file('decal.png', pngOf(decal)));
    await stamp([255, 20]);
    await editor.tap(100, 20);
    await editor.click('Undo');
    await editor.saved();
    await editor.reload();
    expect(await editor.text('#name')).toBe('wall.png');
    expect(await editor.text('#unexported')).toBe('Not exported');
    assertTexels((await editor.exported()).data, expected);
    await editor.click('Revert');
    assertTexels((await editor.exported()).data, original);
    await editor.click('Undo');
  });

  test('comes back after a lost device, without the stroke that was under way', async () => {
    await stamp([30, 10]);
    await editor.saved();
    await editor.click('Brush');
    await editor.drag(
      [
        [50, 20],
        [200, 20],
      ],
      { lift: false },
    );
    await loseDevice(editor);
    await editor.shows('[role=alert]', 'The graphics device was lost');
    await editor.page.mouse.up();
    await editor.dismiss('The graphics device was lost');
    await editor.click('Stamp');
    await stamp([60, 30]);
    assertTexels((await editor.exported()).data, expected);
  });

  test('waits for another try if no adapter follows a lost device', async () => {
    // What comes back is the last autosave, which an export does not wait for.
    await editor.saved();
    await editor.page.evaluate(() => {
      navigator.gpu.requestAdapter = async () => void delete navigator.gpu.requestAdapter;
    });
    await loseDevice(editor);
    expect(await editor.shows('[role=alert]', 'your work is kept')).toContain(
      'no graphics adapter',
    );
    await editor.click('Try again');
    await editor.notice('Your work is back');
    assertTexels((await editor.exported()).data, expected);
  });

  test('loses only the stroke for which the GPU has no memory', async () => {
    await stamp([90, 10]);
    await editor.click('Brush');
    // The next texture must be the stroke's, and not one for work that is still under way.
    await editor.saved();
    await editor.drawn();
    await editor.page.evaluate(() => {
      const device = gpu.devices.at(-1);
      // SwiftShader truly refuses this size.
      device.createTexture = (wanted) => {
        delete device.createTexture;
        const refused = device.createTexture({
          ...wanted,
          size: [8192, 8192],
          format: 'rgba32float',
        });
        const [width, height] = wanted.size.map((value) => ({ value }));
        return Object.defineProperties(refused, {
          width,
          height,
          format: { value: wanted.format },
        });
      };
    });
    await editor.tap(200, 20);
    await editor.notice('Not enough memory');
    assertTexels((await editor.exported()).data, expected);
    await editor.shows('#history', '1 step');
    await editor.click('Stamp');
    site.forgive(/Invalid/);
  });

  test('is safe from a second tab, and both come back once their tabs are closed', async () => {
    const context = editor.page.browserContext();
    await stamp([150, 20]);
    await editor.saved();
    const second = await (await site.visit({ context })).ready();
    expect(await second.text('#name')).toBe('Brick wall');
    await second.tap(500, 500);
    await second.saved();
    await second.page.close();

    await editor.page.bringToFront();
    await stamp([180, 20]);
    await editor.saved();
    await editor.page.close();
    await locksReleased(context);
    const third = await (await site.visit({ context })).ready();
    assertTexels((await third.exported()).data, expected);
    await third.click('Documents');
    await third.shows('.documents', 'not exported');
    await third.click('Open Brick wall');
    await third.shows('#name', 'Brick wall');
    expect(await third.text('#unexported')).toBe('Not exported');
  });
});

test('a save of version 1 opens, and work goes on when storage is full', async () => {
  const { origin } = new URL(site.url);
  let storage;
  const before = async (page) => {
    storage = await page.createCDPSession();
    await storage.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 300_000 });
    await planted(VERSION_1)(page);
  };
  const editor = await (await site.visit({ before })).ready();
  const [strip, red] = [solid(260, 2, [10, 20, 30, 40]), solid(2, 2, [250, 0, 0, 255])];
  expect(await editor.text('#name')).toBe('strip.png');
  assertTexels((await editor.exported()).data, stampAt(strip, red, [258, 1]));

  const large = noise(400, 300);
  await editor.openImage(large);
  await editor.shows('[role=alert]', "The browser's storage is full");
  await editor.click('red.png', 'radio');
  await editor.tap(200, 280);
  await editor.shows('#autosave', 'Not saved');
  await loseDevice(editor);
  await editor.shows('[role=alert]', 'Your work is back');
  assertTexels((await editor.exported()).data, stampAt(large, red, [200, 280]));

  // An export starts a save too. Were there room by its end, it would take "Try again" away.
  await editor.shows('#autosave', 'Not saved');
  await storage.send('Storage.overrideQuotaForOrigin', { origin });
  await editor.click('Try again');
  await editor.saved();
});

test('a save that is under way when room is freed withdraws the warning by itself', async () => {
  const { origin } = new URL(site.url);
  let storage;
  const before = async (page) => {
    storage = await page.createCDPSession();
    await storage.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 300_000 });
  };
  const editor = await (await site.visit({ before })).ready();
  await editor.openImage(noise(400, 300));
  await editor.tap(200, 280);
  await editor.shows('#autosave', 'Not saved');

  await editor.page.evaluate(holdSaves);
  await editor.exported();
  expect(await editor.text('#autosave')).toBe('Saving…');
  expect(await editor.text('[role=alert]')).toContain('Try again');
  await storage.send('Storage.overrideQuotaForOrigin', { origin });
  await editor.page.evaluate('releaseSaves()');
  await editor.saved();
  expect(await editor.page.$('[role=alert]')).toBeNull();
});

describe('on a busy machine', () => {
  let editor;

  test('a reload finds its own save, though every deadline passes before its answer', async () => {
    const late = () => Object.assign(AbortSignal, { timeout: () => AbortSignal.abort() });
    const before = (page) => page.evaluateOnNewDocument(late);
    editor = await (await site.visit({ before, lasting: true })).ready();
    await editor.open(file('wall.png', pngOf(original)));
    await editor.saved();
    await editor.reload();
    expect(await editor.text('#name')).toBe('wall.png');
  });

  test('a hint that ends moves no button', async () => {
    const junk = file('junk.png', 'Not an image');
    const input = await editor.page.$('header input[type=file]');
    // The hint is for the second file, and the error for the first.
    await input.uploadFile(junk, junk);
    const button = await editor.control('Dismiss');
    const box = await button.boundingBox();
    await editor.until(() => !document.querySelector('.notice.hint'));
    expect(await button.boundingBox()).toEqual(box);
    await editor.dismiss('junk.png');
  });

  test('a save that hears of a lost device first does not blame the storage', async () => {
    await editor.saved();
    await editor.page.evaluate(() => {
      GPUBuffer.prototype.mapAsync = () => Promise.reject(new DOMException('Lost', 'AbortError'));
    });
    await editor.tap(100, 20);
    await editor.until(() => document.querySelector('#autosave').dataset.state !== 'saving');
    expect(await editor.page.$('[role=alert]')).toBeNull();
    await editor.page.close();
  });
});

test('the saves of a newer editor are left alone', async () => {
  const newer = JSON.stringify({ ...JSON.parse(VERSION_1), version: 3 });
  const editor = await site.visit({ before: planted(newer) });
  await editor.shows('[role=alert]', 'from a newer editor');
  expect(await editor.page.evaluate('indexedDB.databases()')).toMatchObject([{ version: 3 }]);
});

test.each([
  ['no WebGPU', () => delete Navigator.prototype.gpu],
  ['no graphics adapter', () => Object.assign(navigator.gpu, { requestAdapter: async () => null })],
])('a browser with %s is told so', async (cause, cripple) => {
  const editor = await site.visit({ before: (page) => page.evaluateOnNewDocument(cripple) });
  expect(await editor.shows('[role=alert]', 'The editor cannot start')).toContain(cause);
});
