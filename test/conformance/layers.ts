// Layers of an array texture, and faces of a cube.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { stateOf } from '../../src/api/editable.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, Twin, USAGE } from '../support/rig.ts';

const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING } = USAGE;
const SIDE = 12;
const LEVELS = 3;
const RECT = { x: 2, y: 3, width: 5, height: 4 };

/** A texture with other noise in each layer and level, and those images. */
function layered({ rig, device }, count, descriptor) {
  const size = [SIDE, SIDE, count];
  const texture = rig.texture({ size, mipLevelCount: LEVELS, ...descriptor });
  const images = Array.from({ length: count }, (_, layer) =>
    Array.from({ length: LEVELS }, (_, mipLevel) => {
      const side = SIDE >> mipLevel;
      const made = noise(side, side, 9 * layer + mipLevel, texture.format);
      const to = { texture, mipLevel, origin: [0, 0, layer] };
      device.queue.writeTexture(to, made.data, { bytesPerRow: made.data.length / side }, [
        side,
        side,
      ]);
      return made;
    }),
  );
  return { texture, images };
}

async function editTwoLayers(context, count, descriptor) {
  const { rig, patcher, device } = context;
  const { texture, images } = layered(context, count, descriptor);
  const [last, first] = [count - 1, 0].map(
    (layer) => new Twin(patcher.wrap(texture, { layer }), reference.crop(images[layer][0])),
  );
  const history = new History([first.gpu, last.gpu]);
  first.gpu.fill([9, 9, 9, 9]);
  last.gpu.apply(first.gpu);
  history.undo();
  history.destroy();
  patcher.submit();

  const outside = noise(RECT.width, RECT.height, 99, texture.format);
  const to = { texture, origin: [RECT.x, RECT.y, count - 1] };
  const bytesPerRow = outside.data.length / RECT.height;
  device.queue.writeTexture(to, outside.data, { bytesPerRow }, [RECT.width, RECT.height]);
  last.gpu.invalidate(RECT);
  reference.apply(last.cpu, outside, { x: RECT.x, y: RECT.y });
  first.apply(last, { x: 3, blend: 'over' });
  last.apply(first, { y: 5, blend: 'cutout' });
  last.apply(last, { x: -6, from: RECT });
  await first.check();
  await last.check();

  [images[0], images[count - 1]] = [first, last].map(({ cpu }) =>
    reference.mips(cpu, { levels: LEVELS }),
  );
  for (const [layer, levels] of images.entries()) {
    for (const [level, expected] of levels.entries()) {
      const bytes = await rig.peek(texture, level, bytesPerRow / RECT.width, layer);
      assertTexels(bytes, expected, 0, `texels of layer ${layer}, level ${level}`);
    }
  }
}

const COPIES = COPY_SRC | COPY_DST;
const IN_PLACE = COPIES | TEXTURE_BINDING | STORAGE_BINDING;

export const layers = {
  ...Object.fromEntries(
    Object.entries({
      'a storage array': [3, { usage: IN_PLACE }],
      'a storage cube': [6, { usage: IN_PLACE, textureBindingViewDimension: 'cube' }],
      'an sRGB cube': [
        6,
        {
          usage: COPIES | TEXTURE_BINDING,
          format: 'rgba8unorm-srgb',
          textureBindingViewDimension: 'cube',
        },
      ],
      'an r8unorm array': [3, { usage: COPIES | TEXTURE_BINDING, format: 'r8unorm' }],
      'an array with only the copy usages': [3, { usage: COPIES }],
    }).map(([name, args]) => [
      `two layers of ${name} are edited with their mips, and the others stay`,
      (context) => editTwoLayers(context, ...args),
    ]),
  ),

  async 'a layer of splat weights is data'(context) {
    const { texture, images } = layered(context, 2, { usage: IN_PLACE });
    const surface = context.patcher.wrap(texture, { layer: 1, alpha: 'data' });
    const splat = new Twin(surface, { ...images[1][0], alpha: 'data' });
    splat.fill([0, 255, 0, 0], RECT, { blend: 'over', opacity: 0.5 });
    await splat.check();
    assert.isFalse(stateOf(surface).format.hasAlpha);
  },

  'edit gets the array itself just if the layer is edited in place'(context) {
    const { patcher, device } = context;
    const core = device.features.has('core-features-and-limits');
    for (const usage of [IN_PLACE, COPIES]) {
      const { texture } = layered(context, 2, { usage });
      const given = [];
      patcher.wrap(texture, { layer: 1 }).edit(RECT, (_, it) => given.push(it));
      patcher.submit();
      assert.strictEqual(given[0] === texture, core && usage === IN_PLACE);
      assert.strictEqual(given[0].depthOrArrayLayers, given[0] === texture ? 2 : 1);
    }
  },

  'a layer that is not there, or is a surface already, is refused'({ rig, patcher, device }) {
    const texture = rig.texture({ size: [4, 4, 2], usage: COPIES });
    for (const layer of [-1, 2, 0.5, '1', null])
      refuses(() => patcher.wrap(texture, { layer }), 'invalid-argument', /^layer.*0 to 1/);
    refuses(() => patcher.wrap(texture, { layer: 1, alpha: true }), 'invalid-argument', /^alpha/);
    refuses(() => patcher.createSource(texture), 'unsupported-texture', /2 layers/);
    const volume = rig.texture({ size: [4, 4, 2], dimension: '3d', usage: COPIES });
    refuses(() => patcher.wrap(volume, { layer: 1 }), 'unsupported-texture', /3d/);
    const surface = patcher.wrap(texture, { layer: 1 });
    refuses(() => patcher.wrap(texture, { layer: 1 }), 'wrong-state', /a surface already/);
    patcher.wrap(texture, { layer: 0 });
    surface.destroy();
    patcher.wrap(texture, { layer: 1 });

    const bound = rig.texture({ size: [4, 4, 2], usage: TEXTURE_BINDING | STORAGE_BINDING });
    if (device.features.has('core-features-and-limits')) patcher.wrap(bound, { layer: 1 });
    else
      refuses(
        () => patcher.wrap(bound, { layer: 1 }),
        'unsupported-texture',
        /COPY_SRC$|COPY_SRC\./,
      );
    patcher.submit();
  },
};
