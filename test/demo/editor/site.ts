import { afterAll, afterEach, beforeAll } from 'vitest';
import { inFirefox, useSite } from '../../support/browser.ts';
import { downloadPath, Editor, removeScratch } from './editor.ts';

/** Every pixel is drawn by the CPU here, so the window is small. */
const VIEWPORT = { width: 800, height: 640 };

const REDUCED_MOTION = { name: 'prefers-reduced-motion', value: 'reduce' };

/** Runs in the page: keeps its devices, and counts the work that it gives them. */
function watchGpu() {
  const gpu = { devices: [], submits: 0, workgroups: 0, copied: 0 };
  const after = ({ prototype }, method, listener) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      const result = original.apply(this, args);
      listener(result, ...args);
      return result;
    };
  };
  after(GPUAdapter, 'requestDevice', async (device) => gpu.devices.push(await device));
  after(GPUQueue, 'submit', () => gpu.submits++);
  after(GPUComputePassEncoder, 'dispatchWorkgroups', (_, x, y = 1, z = 1) => {
    gpu.workgroups += x * y * z;
  });
  for (const copy of ['copyTextureToTexture', 'copyTextureToBuffer', 'copyBufferToTexture']) {
    after(GPUCommandEncoder, copy, (_, _from, _to, size) => {
      gpu.copied += (size.width ?? size[0]) * (size.height ?? size[1]);
    });
  }
  globalThis.gpu = gpu;
}

/** The editor's page alone, built and served. `site.visit` opens a tab until its test ends. */
export function useEditorSite() {
  const site = useSite(new URL('../../../demo/', import.meta.url));
  const pages = [];
  async function visit({ path = '', context, before, lasting = false } = {}) {
    const prepare = async (page) => {
      // Firefox is launched with this preference.
      if (!inFirefox) await page.emulateMediaFeatures([REDUCED_MOTION]);
      await page.evaluateOnNewDocument(watchGpu);
      await before?.(page);
    };
    const downloadBehavior = { policy: 'allow', downloadPath };
    context ??= await site.browser.createBrowserContext({ downloadBehavior });
    const page = await site.open(path, { context, prepare, viewport: VIEWPORT });
    if (!lasting) pages.push(page);
    return new Editor(page);
  }
  afterEach(() => Promise.all(pages.splice(0).map((page) => page.isClosed() || page.close())));
  afterAll(removeScratch);
  return Object.assign(site, { visit });
}

/** One tab for all of a file's tests, since starting takes seconds. Each test opens its own texture. */
export function useEditor() {
  const site = useEditorSite();
  const editor = new Editor(undefined);
  beforeAll(async () => {
    editor.page = (await site.visit({ lasting: true })).page;
    await editor.ready();
  });
  return { site, editor };
}
