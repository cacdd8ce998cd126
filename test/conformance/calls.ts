// The forms that arguments may take: images of each kind, keys of the caller's own, and empty sources.

import { assert } from 'chai';
import { History } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, Twin, USAGE } from '../support/rig.ts';

const RECT = { x: 1, y: 2, width: 3, height: 4 };

/** Declares a case for each kind of surface. `make` takes an image and options. */
export const forEachKind = (name, test) => ({
  [`a surface ${name}`]: (context) =>
    test(context, (...args) => context.patcher.createSurface(...args)),
  [`a paged surface ${name}`]: (context) =>
    test(
      context,
      (image, options) => new PagedSurface(context.patcher, image, { pageSize: 64, ...options }),
    ),
});

function textureOf({ rig, device }, { width, height, format, data }) {
  const texture = rig.texture({
    size: [width, height],
    format,
    usage: USAGE.COPY_SRC | USAGE.COPY_DST,
  });
  device.queue.writeTexture({ texture }, data, { bytesPerRow: data.byteLength / height }, [
    width,
    height,
  ]);
  return texture;
}

export const calls = {
  ...forEachKind('takes options second, and they win', async (_, make) => {
    const image = noise(70, 9, 1, 'bgra8unorm');
    const first = { ...image, format: 'rgba8unorm', label: 'first', components: 3, mips: false };
    const surface = make(first, {
      format: 'bgra8unorm',
      label: 'second',
      mips: true,
      components: undefined,
    });
    const { format, label, components, mipLevelCount } = surface;
    assert.deepEqual([format, label, components, mipLevelCount], ['bgra8unorm', 'second', 3, 7]);
    await new Twin(surface, image).check();
  }),

  ...forEachKind(
    'ignores unknown keys of an image, and refuses those of options',
    async (_, make) => {
      const image = noise(4, 4);
      assertTexels(await make({ ...image, id: 7, length: 1, patcher: 0 }).read(), image);
      refuses(() => make({ width: 4, height: 4, mip: true }), 'invalid-argument', /"mip"/);
      refuses(() => make(image, { mip: true }), 'invalid-argument', /"mip"/);
      refuses(() => make(image, { width: 2 }), 'invalid-argument', /"width"/);
    },
  ),

  ...forEachKind(
    'takes the texels and format of a texture, as they are at the call',
    async (context, make) => {
      for (const format of [
        'rgba8unorm',
        'rgba8unorm-srgb',
        'bgra8unorm',
        'rg8unorm',
        'r32float',
      ]) {
        const image = noise(70, 67, 1, format);
        const texture = textureOf(context, image);
        const surface = make(texture, { mips: true });
        texture.destroy();
        assert.strictEqual(surface.format, format);
        await new Twin(surface, image).check();
      }
    },
  ),

  ...forEachKind('converts a texture as apply does', async (context, make) => {
    const image = noise(70, 9);
    const texture = textureOf(context, image);
    for (const format of ['bgra8unorm', 'rgba32float', 'r8unorm']) {
      const expected = reference.createImage({ width: 70, height: 9, format });
      reference.apply(expected, image);
      await new Twin(make(texture, { format }), expected).check();
    }
    const grey = context.rig.texture({ size: [4, 4], format: 'r8unorm', usage: USAGE.COPY_SRC });
    refuses(() => make(grey, { format: 'rgba8unorm' }), 'format-mismatch');
  }),

  ...forEachKind(
    "takes a surface's texture with its recorded edits and no preview",
    async ({ rig, patcher }, make) => {
      const wall = rig.surface(noise(70, 9));
      wall.gpu.preview(rig.source(noise(5, 5, 2)).gpu);
      patcher.submit();
      wall.fill([1, 2, 3, 4], RECT);
      const copy = make(wall.gpu.texture);
      const history = new History(copy);
      wall.gpu.fill([5, 5, 5, 5]);
      copy.fill([6, 6, 6, 6]);
      history.undo();
      assertTexels(await copy.read(), wall.cpu);
    },
  ),

  ...forEachKind('is never blank for a source or a surface', ({ rig }, make) => {
    refuses(() => make(rig.source(noise(2, 2)).gpu), 'invalid-argument', /is a Source/);
    refuses(() => make(rig.surface(noise(2, 2)).gpu), 'invalid-argument');
  }),

  'options in the wrong place or form are refused, with the right one'({ rig }) {
    const wall = rig.surface(noise(9, 9)).gpu;
    const fill = (rect) => () => wall.fill([1, 2, 3, 4], rect);
    refuses(fill({ ...RECT, opacity: 0.5 }), 'invalid-argument', /rect.opacity.*after the rect/);
    refuses(fill({ blend: 'over' }), 'invalid-argument', /rect.blend.*after the rect/);
    wall.fill([1, 2, 3, 4], undefined, { blend: 'over' });
    const make = () => wall.patcher.createSurface({ width: 8, height: 8, mips: 'normal' });
    refuses(make, 'invalid-argument', /levels, filter/);
    const tinted = () => wall.applyMany(wall, new Int32Array(4), { tint: [[1, 2, 3, 4]] });
    refuses(tinted, 'invalid-argument', /one value, or 2, one for each patch/);
  },

  async "a source's image and any rectangle may have keys of the caller's own"({ rig }) {
    const rect = { ...RECT, id: 'a', length: 3 };
    const wall = rig.surface(noise(9, 9));
    const history = new History(wall.gpu);
    const decal = rig.source({ ...noise(8, 8, 2), id: 7, patcher: 0 });
    decal.gpu.update({ ...decal.cpu, id: 8 });
    wall.gpu.fill([9, 9, 9, 9], rect);
    history.revert(rect);
    wall.fill([1, 2, 3, 4], rect);
    const saved = wall.save(rect);
    wall.apply(decal, { x: 3, from: rect });
    wall.restore(saved);
    wall.gpu.invalidate(rect);
    await wall.check();
    assertTexels(await wall.gpu.read({ rect }), reference.crop(wall.cpu, rect));
  },

  async 'an empty source draws nothing, by any call'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(9, 9), { mips: true });
    const history = new History(wall.gpu);
    await wall.check();
    for (const [width, height] of [
      [0, 5],
      [5, 0],
      [0, 0],
    ]) {
      const empty = rig.source(reference.createImage({ width, height }));
      assert.deepEqual([empty.gpu.width, empty.gpu.height], [width, height]);
      for (const options of [
        {},
        { from: RECT },
        { scale: 2, rotation: 1, filter: 'linear', wrap: true },
      ]) {
        wall.apply(empty, { x: 2, y: 2, ...options });
        wall.applyMany(empty, Int32Array.of(1, 1, 2, 2), options);
        wall.gpu.preview(empty.gpu, options);
      }
      wall.paintStrips([{ x: 1, height: 9, source: empty, u: 0 }]);
      empty.gpu.destroy();
    }
    assert.strictEqual(meter.during(() => patcher.submit()).submits, 0);
    assert.isFalse(history.commit());
    await wall.check();
  },

  async 'strips of an empty source are left out from among others'({ rig }) {
    const wall = rig.surface(noise(4, 9));
    const sources = [reference.createImage({ width: 0, height: 3 }), noise(3, 3, 2)].map((it) =>
      rig.source(it),
    );
    wall.paintStrips({ sources, source: [0, 1, 0, 1], height: [9, 7, 5, 3], u: 0.5 });
    await wall.check();
  },

  async 'a source may become empty, and have texels again'({ rig }) {
    const [wall, glyph] = [rig.surface(noise(9, 9)), rig.source(noise(3, 3, 2))];
    for (const [x, image] of [noise(0, 3), noise(2, 3, 3), noise(0, 0)].entries()) {
      glyph.gpu.update(image);
      wall.apply({ gpu: glyph.gpu, cpu: image }, { x });
    }
    await wall.check();
  },

  async 'methods serve as listeners, and as callbacks of forEach and map'({ patcher }) {
    const image = noise(9, 9);
    const [wall] = [image].map(patcher.createSurface, patcher);
    const [other] = Array.from([image], patcher.createSurface, patcher);
    const history = new History(wall);
    const saves = [RECT].map(wall.save, wall);
    new Set([RECT]).forEach(wall.invalidate, wall);
    wall.fill([1, 1, 1, 1], RECT);
    new Set(saves).forEach(wall.restore, wall);
    history.commit({ type: 'end', target: {} });
    wall.fill([2, 2, 2, 2]);
    const button = new EventTarget();
    button.addEventListener('click', history.undo.bind(history));
    button.dispatchEvent(new Event('click'));
    assert.deepEqual([history.undoCount, history.redoCount], [1, 1]);
    for (const surface of [wall, other]) assertTexels(await surface.read(), image);
  },
};
