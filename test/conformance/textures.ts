// The caller's own textures: every format, with every set of usage flags.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { noise } from '../support/images.ts';
import { refuses, Twin, USAGE } from '../support/rig.ts';

const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING } = USAGE;
const STORABLE = ['rgba8unorm', 'rgba16float', 'r32float', 'rgba32float'];
const OTHERS = ['rgba8unorm-srgb', 'bgra8unorm', 'bgra8unorm-srgb', 'r8unorm', 'rg8unorm'];

/** The table of docs/formats.md. */
function canWrap(format, usage) {
  const has = (flags) => (usage & flags) === flags;
  return (
    has(STORAGE_BINDING | TEXTURE_BINDING) ||
    has(COPY_DST | COPY_SRC) ||
    (has(COPY_DST | TEXTURE_BINDING) && !format.endsWith('srgb'))
  );
}

async function wrapAndEdit({ rig, patcher }, format, usage) {
  const texture = rig.texture({ size: [70, 9], format, usage, mipLevelCount: 3 });
  if (!canWrap(format, usage)) {
    refuses(() => patcher.wrap(texture), 'unsupported-texture', /usage/);
    return;
  }
  const first = new Twin(
    patcher.wrap(texture),
    reference.createImage({ width: 70, height: 9, format }),
  );
  first.apply(rig.source(noise(66, 6, usage, format)), { x: 3, y: 1 });
  first.gpu.destroy();
  // A second surface sees only what reached the texture itself.
  const second = new Twin(patcher.wrap(texture), first.cpu);
  assert.strictEqual(second.gpu.texture, texture);
  await second.check();
  patcher.submit();
  const copy = rig.surface(noise(70, 9, 99, format));
  copy.apply({ gpu: patcher.createSource(texture), cpu: first.cpu });
  second.gpu.destroy();
  patcher.submit();
  copy.apply({ gpu: patcher.createSource(texture), cpu: first.cpu }, { x: 5 });
  await copy.check();
}

export const textures = {
  ...Object.fromEntries(
    [...STORABLE, ...OTHERS].map((format) => [
      `${format} is wrapped with just the documented usages`,
      async (context) => {
        const end = STORABLE.includes(format) ? 2 * STORAGE_BINDING : STORAGE_BINDING;
        for (let usage = 1; usage < end; usage++) await wrapAndEdit(context, format, usage);
      },
    ]),
  ),

  ...Object.fromEntries(
    ['rgba8unorm', 'rgba8unorm-srgb', 'rg8unorm'].map((format) => [
      `invalidate takes in an outside write to ${format}, even under a preview`,
      async ({ rig, patcher, device }) => {
        const wall = rig.surface(noise(100, 50, 1, format), { mips: true });
        const decal = rig.source(noise(30, 30, 2, format));
        wall.gpu.preview(decal.gpu, { x: 50 });
        patcher.submit();
        const outside = noise(20, 10, 3, format);
        const to = { texture: wall.gpu.texture, origin: [45, 5] };
        device.queue.writeTexture(
          to,
          outside.data,
          { bytesPerRow: outside.data.length / 10 },
          [20, 10],
        );
        reference.apply(wall.cpu, outside, { x: 45, y: 5 });
        wall.gpu.invalidate({ x: 45, y: 5, width: 20, height: 10 });
        wall.apply(decal, { x: 20, blend: 'over' });
        await wall.check();
      },
    ]),
  ),

  'other kinds of texture are refused with the cause'({ rig, patcher }) {
    const usage = COPY_SRC | COPY_DST;
    for (const [descriptor, words] of [
      [{ size: [4, 4], format: 'rgba8uint' }, /rgba8uint/],
      [{ size: [4, 4, 2] }, /2 layers/],
      [{ size: [4, 4, 4], dimension: '3d' }, /3d/],
    ]) {
      refuses(
        () => patcher.wrap(rig.texture({ usage, ...descriptor })),
        'unsupported-texture',
        words,
      );
    }
    const { texture } = patcher.createSurface({ width: 1, height: 1 });
    refuses(() => patcher.wrap(texture), 'wrong-state', /a surface already/);
  },
};
