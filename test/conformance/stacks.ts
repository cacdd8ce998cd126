// The compositing of layers, against the reference.

import { assert } from 'chai';
import { BLENDS } from '../../src/common/blends.ts';
import { noise } from '../support/images.ts';
import { checkStack, smallStack } from '../support/stacks.ts';

/** A layer of noise over some of the tiles. */
function addNoise(stack, seed, options = {}) {
  const layer = stack.add(options);
  for (const surface of Object.values(layer.surfaces))
    surface.write(noise(90, 50, seed, surface.format), {
      x: (seed * 23) % 70,
      y: (seed * 17) % 60,
    });
  return layer;
}

function addMask(layer, seed, value) {
  layer.addMask({ value }).write(noise(60, 45, seed, 'r8unorm'), { x: (seed * 29) % 90, y: 10 });
  return layer;
}

/** It has each kind of layer in each kind of place. */
function build(stack, colour) {
  stack.addFill({ color: colour, opacity: 0.8 });
  addNoise(stack, 1);
  addMask(addNoise(stack, 2, { blend: 'multiply', clipped: true, opacity: 0.7 }), 3, 100);
  const isolated = addMask(stack.addGroup({ blend: 'screen', opacity: 0.6 }), 4, 255);
  addNoise(stack, 5, { parent: isolated, clipped: true });
  const passing = addMask(
    stack.addGroup({ parent: isolated, passThrough: true, opacity: 0.9 }),
    6,
    0,
  );
  addNoise(stack, 7, { parent: passing, blend: 'difference' });
  addMask(stack.addFill({ parent: passing, color: colour, clipped: true }), 8, 200);
  addNoise(stack, 9, {
    parent: stack.addGroup({ clipped: true, passThrough: true }),
    blend: 'overlay',
  });
  addNoise(stack, 10, { visible: false });
  addNoise(stack, 11, { clipped: true });
}

export const stacks = {
  async 'a layer has every blend, with and without opacity and a mask'({ patcher }) {
    const stack = smallStack(patcher);
    addNoise(stack, 1);
    const layer = addMask(addNoise(stack, 2), 3, 77);
    for (const blend of Object.keys(BLENDS)) {
      for (const plain of [true, false]) {
        Object.assign(layer, { blend, maskEnabled: !plain, opacity: plain ? 1 : 0.37 });
        await checkStack(stack);
      }
    }
  },

  async 'groups, clipping, fills and masks, on maps of several sizes and formats'({ patcher }) {
    const maps = {
      color: {},
      height: { format: 'r8unorm', width: 64, height: 77 },
      glow: { format: 'bgra8unorm', width: 300, height: 200 },
    };
    const stack = smallStack(patcher, { maps });
    build(stack, [200, 120, 30, 180]);
    stack.layers[1].blends = { height: 'lighten' };
    await checkStack(stack);
  },

  async 'a stack of half floats'({ patcher }) {
    const stack = smallStack(patcher, { maps: { color: { format: 'rgba16float', width: 140 } } });
    build(stack, [2.5, 0.5, 0.125, 0.75]);
    await checkStack(stack);
    assert.isAbove(Math.max(...(await stack.output.read())), 1);
  },
};
