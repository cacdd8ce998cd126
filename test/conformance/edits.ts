// The caller's own passes, through `edit`.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { intersect } from '../../src/common/rect.ts';
import { assertTexels, noise, solid } from '../support/images.ts';
import { refuses, USAGE } from '../support/rig.ts';
import { forEachTwin, shownOn } from './drawing.ts';

const RECT = { x: 60, y: 2, width: 9, height: 5 };
const ALL_USAGES = USAGE.COPY_SRC | USAGE.COPY_DST | USAGE.TEXTURE_BINDING | USAGE.STORAGE_BINDING;

const pipelines = new WeakMap();

function doubler(device, format) {
  const known = pipelines.get(device) ?? {};
  pipelines.set(device, known);
  if (known[format]) return known[format];
  const code = `
    @group(0) @binding(0) var before: texture_2d<f32>;
    @group(0) @binding(1) var after: texture_storage_2d<${format}, write>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      textureStore(after, id.xy, 2.0 * textureLoad(before, id.xy, 0));
    }`;
  const entries = [
    { texture: { sampleType: 'unfilterable-float' } },
    { storageTexture: { format } },
  ];
  const layout = device.createBindGroupLayout({
    entries: entries.map((it, binding) => ({ binding, visibility: 4, ...it })),
  });
  known[format] = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  return known[format];
}

/** A callback that doubles the texels of a rectangle. */
const doubling = (rig, rect) => (encoder, texture, page) => {
  const { width, height, format } = texture;
  const doubled = rig.texture({ size: [width, height], format, usage: ALL_USAGES });
  const pipeline = doubler(rig.device, format);
  const entries = [texture, doubled].map((it, binding) => ({ binding, resource: it.createView() }));
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(
    0,
    rig.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
  );
  pass.dispatchWorkgroups(width, height);
  pass.end();
  const part = intersect(rect ?? page, page);
  const origin = [part.x - page.x, part.y - page.y];
  encoder.copyTextureToTexture({ texture: doubled, origin }, { texture, origin }, [
    part.width,
    part.height,
  ]);
};

/** Doubles a rectangle of an 8-bit twin. */
function double(rig, { gpu, cpu }, rect) {
  gpu.edit(rect, doubling(rig, rect));
  const { image } = reference.save(cpu, rect);
  image.data.set(image.data.map((it) => Math.min(2 * it, 255)));
  reference.restore(cpu, { rect, image });
}

const FAULT = new Error('The callback failed.');

/** Records a fill, an edit whose callback throws, and another fill. */
function failBetweenFills(wall, leavesPassOpen) {
  wall.fill([1, 2, 3, 4], RECT);
  wall.gpu.edit(RECT, (encoder) => {
    if (leavesPassOpen) encoder.beginComputePass();
    throw FAULT;
  });
  wall.fill([5, 6, 7, 8], { ...RECT, x: 64 });
}

export const edits = {
  async 'a kernel does not see the preview, and does not bake it in'({ rig, patcher }) {
    const heights = patcher.createSurface({ width: 2, height: 2, format: 'r32float' });
    heights.fill([3]);
    heights.preview(rig.source(solid(2, 2, [1], 'r32float')).gpu);
    patcher.submit();
    heights.edit(undefined, doubling(rig));
    patcher.submit();
    const shown = async () => [...new Float32Array((await rig.peek(heights.texture)).buffer)];
    assert.deepEqual(await shown(), [1, 1, 1, 1]);
    heights.clearPreview();
    assert.deepEqual([...(await heights.read())], [6, 6, 6, 6]);
    assert.deepEqual(await shown(), [6, 6, 6, 6]);
  },

  ...forEachTwin('is edited in order, with mips, undo and listeners', async ({ rig }, make) => {
    for (const format of ['rgba8unorm', 'r8unorm']) {
      const start = noise(80, 9, 1, format);
      const [wall, copy] = [make(start, { mips: { levels: 2 } }), rig.surface(start)];
      const history = new History(wall.gpu);
      copy.fill([1, 1, 1, 1], RECT);
      wall.fill([20, 30, 40, 50], { ...RECT, y: 0 });
      history.commit();
      const filled = reference.crop(wall.cpu);
      const reading = wall.gpu.read({ submit: false });
      const heard = [];
      wall.gpu.watch((rects) => heard.push(...rects));
      double(rig, wall, RECT);
      await undefined;
      assert.isNotEmpty(heard);
      copy.apply(wall, { x: 1 });
      wall.fill([7, 7, 7, 7], { ...RECT, width: 2 });
      double(rig, wall, { ...RECT, x: 58 });
      await wall.check();
      await copy.check();
      assertTexels(await reading, filled);
      assertTexels(await shownOn(rig, wall.gpu), wall.cpu);
      history.undo();
      assertTexels(await shownOn(rig, wall.gpu), filled);
      history.redo();
      await wall.check();
    }
  }),

  async "a callback reads another surface's texture as it is at the call"({ rig }) {
    const [wall, other] = [rig.surface(noise(4, 4)), rig.surface(noise(4, 4, 2))];
    other.fill([1, 2, 3, 4]);
    wall.gpu.edit(undefined, (encoder, texture) =>
      encoder.copyTextureToTexture({ texture: other.gpu.texture }, { texture }, [4, 4]),
    );
    other.fill([5, 6, 7, 8]);
    assertTexels(await wall.gpu.read(), solid(4, 4, [1, 2, 3, 4]));
  },

  'a callback runs when it is encoded, once for each page under its rectangle'({ rig, patcher }) {
    const { gpu: map } = rig.paged({ width: 200, height: 70, format: 'r8unorm' });
    const calls = [];
    const note = (_, { width, height, format, usage }, page) =>
      calls.push([page, width, height, format, usage & ALL_USAGES]);
    map.edit({ x: 190, y: 60, width: 99, height: 2 }, note);
    map.edit({ x: 200, y: 0, width: 9, height: 9 }, note);
    assert.isEmpty(calls);
    patcher.submit();
    assert.deepEqual(calls, [
      [{ x: 128, y: 0, width: 64, height: 64 }, 64, 64, 'rgba8unorm', ALL_USAGES],
      [{ x: 192, y: 0, width: 8, height: 64 }, 8, 64, 'rgba8unorm', ALL_USAGES],
    ]);
    assert.lengthOf(map.pages(), 2);
    const { gpu: tight } = rig.paged({ width: 200, height: 70 }, { budget: 20000 });
    refuses(() => tight.edit(undefined, note), 'limit');
  },

  async 'under submit, a callback that throws loses only its own passes'({ rig, patcher }) {
    const wall = rig.surface(noise(80, 9), { mips: { levels: 2 } });
    failBetweenFills(wall, true);
    assert.throws(() => patcher.submit(), FAULT);
    await wall.check();
    failBetweenFills(wall, true);
    // A read submits too. It does not fail for the callback, but the next call does.
    await wall.gpu.read();
    assert.throws(() => patcher.submit(), FAULT);
    double(rig, wall, RECT);
    await wall.check();
  },

  async 'under encode, the next call throws what a callback threw'({ rig, patcher, device }) {
    const wall = rig.surface(noise(80, 9), { mips: { levels: 2 } });
    await wall.check();
    for (const leavesPassOpen of [false, true]) {
      failBetweenFills(wall, leavesPassOpen);
      device.pushErrorScope('validation');
      const encoder = device.createCommandEncoder();
      patcher.encode(encoder);
      device.queue.submit([encoder.finish()]);
      patcher.submitted();
      // WebGPU drops an encoder with an open pass. Its fills are those of the round before.
      assert.strictEqual((await device.popErrorScope()) !== null, leavesPassOpen);
      assert.throws(() => patcher.submit(), FAULT);
      await wall.check();
    }
    double(rig, wall, RECT);
    await wall.check();
  },

  async 'a callback may record commands for the next submit, but not submit'({ rig, patcher }) {
    const wall = rig.surface(noise(80, 9));
    wall.gpu.edit(RECT, () => {
      refuses(() => patcher.submit(), 'wrong-state');
      wall.fill([1, 2, 3, 4], RECT);
    });
    patcher.submit();
    await wall.check();
  },
};
