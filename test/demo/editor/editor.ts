// Works the editor as a user does: by the names of its controls, with real pointer and key events.

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { apply, createImage } from 'texpatch/reference';
import { vi } from 'vitest';
import { inFirefox } from '../../support/browser.ts';

const scratch = mkdtempSync(join(tmpdir(), 'texpatch-editor-'));
export const removeScratch = () => rmSync(scratch, { recursive: true });

/** Where the browser puts downloads. It is empty between them. */
export const downloadPath = join(scratch, 'downloads');
mkdirSync(downloadPath);

/** A browser writes under another name, beside an empty file in Firefox, and renames at the end. */
function finishedDownload() {
  const [name, ...others] = readdirSync(downloadPath);
  const size = name && statSync(join(downloadPath, name), { throwIfNoEntry: false })?.size;
  return size > 0 && others.length === 0 && !/\.(crdownload|part)$|^\./.test(name) && name;
}

/** Writes a file for the editor to open, and gives its path. */
export function file(name, bytes) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

export const pngOf = ({ width, height, data }) =>
  PNG.sync.write({ width, height, data: Buffer.from(data) });

export function imageOf(png) {
  const { width, height, data } = PNG.sync.read(png);
  return createImage({ width, height, data });
}

export const texelOf = ({ width, data }, x, y) => [
  ...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4),
];

/** The reference's answer to a click on a texel: the decal, centred there. */
export function stampAt(image, decal, [x, y], options) {
  apply(image, decal, { x: x - (decal.width >> 1), y: y - (decal.height >> 1), ...options });
  return image;
}

/** The space that a fitted texture leaves round itself, in pixels. */
const MARGIN = 24;

export class Editor {
  constructor(page) {
    this.page = page;
  }

  async ready() {
    await this.page.waitForSelector('canvas[aria-label="Texture"]');
    return this;
  }

  async reload() {
    await this.page.reload();
    return this.ready();
  }

  control(name, role = 'button') {
    return this.page.waitForSelector(`::-p-aria([name="${name}"][role="${role}"])`);
  }

  async click(name, role = 'button') {
    const control = await this.control(name, role);
    await this.until((element) => !element.disabled, control);
    await control.click();
  }

  async choose(name, value) {
    await (await this.control(name, 'combobox')).select(value);
  }

  async type(control, text) {
    await control.focus();
    await control.evaluate((input) => input.select());
    // Puppeteer sends Firefox only one character at a time.
    await this.page.keyboard[inFirefox ? 'type' : 'sendCharacter'](String(text));
    await control.evaluate((input) => input.blur());
  }

  /** Types into the boxes beside sliders. */
  async set(values) {
    for (const [name, text] of Object.entries(values)) {
      await this.type(await this.page.waitForSelector(`[aria-label="${name} value"]`), text);
    }
  }

  async keys(chord) {
    const [key, ...held] = chord.split('+').reverse();
    for (const each of held) await this.page.keyboard.down(each);
    await this.page.keyboard.press(key);
    for (const each of held) await this.page.keyboard.up(each);
  }

  until(condition, ...values) {
    return this.page.waitForFunction(condition, { polling: 20 }, ...values);
  }

  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  /** Waits until an element's text holds `part`, and gives all of it. */
  async shows(selector, part) {
    const found = await this.until(
      (selector, part) =>
        [...document.querySelectorAll(selector)]
          .map(({ textContent }) => textContent)
          .find((text) => text.includes(part)),
      selector,
      part,
    );
    return found.jsonValue();
  }

  /** The text of the notice that holds `part`, which it then dismisses. */
  async notice(part) {
    const text = await this.shows('[role=alert]', part);
    await this.dismiss(part);
    return text;
  }

  /** Dismisses the notice that holds `part`, whichever others are showing. */
  async dismiss(part) {
    const button = await this.until(
      (part) =>
        [...document.querySelectorAll('[role=alert]')]
          .find(({ textContent }) => textContent.includes(part))
          ?.querySelector('[aria-label=Dismiss]'),
      part,
    );
    await button.click();
  }

  /** Waits until the views have drawn all that was asked of them, which they do frames later. */
  drawn() {
    return this.page.evaluate(async () => {
      for (let submits; submits !== gpu.submits; ) {
        submits = gpu.submits;
        await gpu.devices.at(-1).queue.onSubmittedWorkDone();
        // One frame for a resize to be noticed, one for the drawing, and one to see its submit.
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
      }
    });
  }

  saved() {
    return this.shows('#autosave', 'Saved');
  }

  async pick(button, ...paths) {
    if (inFirefox) return this.#pickWithoutDialog(button, paths);
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.click(button)]);
    await chooser.accept(paths);
  }

  /** Puppeteer leaves Firefox's file dialog open, which blocks the next. So none is let open. */
  async #pickWithoutDialog(button, paths) {
    await this.page.evaluate(() => {
      globalThis.picker = undefined;
      document.onclick = (event) => {
        if (event.target.type !== 'file') return;
        event.preventDefault();
        globalThis.picker = event.target;
      };
    });
    await this.click(button);
    await (await this.until(() => globalThis.picker)).uploadFile(...paths);
  }

  /** Runs what replaces the texture, discarding any changes, and waits for the new one. */
  async replace(action) {
    const asked = await this.page.$('#unexported');
    await action();
    if (asked) await this.click('Discard changes');
    await this.until(() => !document.querySelector('.task, #unexported'));
  }

  async open(path) {
    await this.replace(() => this.pick('Open', path));
    await this.shows('#name', path.split('/').at(-1));
  }

  /** Opens a model that lacks some maps, and gives the middle of its view on the page. */
  async openModel(paths, mapSide = 512) {
    await this.replace(async () => {
      await this.pick('Open', ...[paths].flat());
      await this.click(String(mapSide));
    });
    await this.shows('#name', [paths].flat()[0].split('/').at(-1));
    return this.modelMiddle();
  }

  async modelMiddle() {
    const { x, y, width, height } = await (
      await this.page.waitForSelector('[aria-label=Model]')
    ).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** Presses at the first of these points of the page, and moves through the rest. */
  async dragOver([first, ...rest], { lift = true } = {}) {
    const { mouse } = this.page;
    await mouse.move(...first);
    await mouse.down();
    for (const point of rest) await mouse.move(...point);
    if (lift) await mouse.up();
  }

  /** Opens the settings under a summary, or closes them. */
  async unfold(title) {
    await (await this.page.waitForSelector(`summary::-p-text(${title})`)).click();
  }

  /** The layers' names, top first, each indented by its groups. */
  layers() {
    return this.page.$$eval('.layers li', (rows) =>
      rows.map(
        (row) =>
          ' '.repeat(row.style.getPropertyValue('--depth')) +
          row.querySelector('.name').textContent,
      ),
    );
  }

  static #opened = 0;

  openImage(image) {
    return this.open(file(`image ${++Editor.#opened}.png`, pngOf(image)));
  }

  async create(width, height, { depth = '8-bit', fill = 'Transparent' } = {}) {
    await this.click('New');
    await this.type(await this.control('Width', 'combobox'), width);
    await this.type(await this.control('Height', 'combobox'), height);
    await this.choose('Depth', depth);
    await this.choose('Fill', fill);
    await this.click('Create');
  }

  async openBlank(width, height, options) {
    await this.replace(() => this.create(width, height, options));
    await this.shows('#shape', `${width} × ${height}`);
  }

  async addStamp(path) {
    await this.click('Stamp');
    await this.pick('Add a stamp', path);
    await this.control(path.split('/').at(-1), 'radio');
  }

  /** Gives the function from a texel to its centre on the page, in a view that fits the texture. */
  async mapping({ tiled = false } = {}) {
    const box = await (await this.page.$('canvas[aria-label="Texture"]')).boundingBox();
    const [width, height] = (await this.text('#shape')).match(/\d+/g).map(Number);
    const room = (side) => (side - 2 * MARGIN) / (tiled ? 2 : 1);
    const zoom = Math.min(room(box.width) / width, room(box.height) / height, 128);
    return ([x, y]) => [
      box.x + box.width / 2 + (x + 0.5 - width / 2) * zoom,
      box.y + box.height / 2 + (y + 0.5 - height / 2) * zoom,
    ];
  }

  /** The width of a texture that the view fits at 100%, if it is not too tall. */
  async fittingWidth() {
    const box = await (await this.page.$('canvas[aria-label="Texture"]')).boundingBox();
    return box.width - 2 * MARGIN;
  }

  /** Where a texel is in what `seen` gives. */
  async pixelOf(x, y) {
    const box = await (await this.page.$('canvas[aria-label="Texture"]')).boundingBox();
    const [left, top] = (await this.mapping())([x, y]);
    return [Math.floor(left - box.x), Math.floor(top - box.y)];
  }

  /** Presses at the first of these texels, and moves through the rest. */
  async drag(texels, { lift = true, ...view } = {}) {
    await this.dragOver(texels.map(await this.mapping(view)), { lift });
  }

  tap(x, y, view) {
    return this.drag([[x, y]], view);
  }

  async hover(x, y) {
    await this.page.mouse.move(...(await this.mapping())([x, y]));
  }

  /** The file that `action` makes the browser download. */
  async download(action = () => this.page.click('header .primary')) {
    await action();
    const name = await vi.waitUntil(finishedDownload, { timeout: 120_000, interval: 20 });
    const bytes = readFileSync(join(downloadPath, name));
    rmSync(join(downloadPath, name));
    return { name, bytes };
  }

  /** Exports through the dialog, whose choices stand for later exports. */
  exportAs(type, { name, bits } = {}) {
    return this.download(async () => {
      await this.click('Export as');
      await this.choose('Format', type);
      if (name) await this.type(await this.control('Name', 'textbox'), name);
      if (bits) await this.choose('Depth', String(bits));
      await this.click('Download');
    });
  }

  async exported() {
    return imageOf((await this.download()).bytes);
  }

  /** What a view shows, as an image of its pixels. */
  async seen(name = 'Texture') {
    const canvas = await this.page.waitForSelector(`canvas[aria-label="${name}"]`);
    await this.drawn();
    return imageOf(
      Buffer.from(
        await canvas.screenshot({ optimizeForSpeed: true, captureBeyondViewport: false }),
      ),
    );
  }
}
