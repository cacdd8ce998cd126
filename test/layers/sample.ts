// The stack that stack-v1.ora and stack-v1.psd hold. None of the three is ever changed.

import { LayerStack } from 'texpatch/layers';
import { noise } from '../support/images.ts';

export const NAME = ' <b a="1">&amp; Грязь 🎨\t';

/** With `plain`, it has only what other programs have too. */
export function sampleStack(patcher, { plain = false, ...options } = {}) {
  const stack = new LayerStack(patcher, { width: 140, height: 70, ...options });
  const full = stack.output.format.endsWith('float') ? 1 / 255 : 1;
  const add = (seed, own) => {
    const layer = stack.add({ name: `Layer ${seed}`, ...own });
    const { format } = layer.surface;
    const data = Array.from(noise(30, 20, seed).data, (it) => it * full);
    const image = {
      width: 30,
      height: 20,
      format,
      data: (full < 1 ? Float32Array : Uint8Array).from(data),
    };
    layer.surface.write(image, { x: 9 * seed, y: 3 * seed, scale: 2 });
    return layer;
  };
  const mask = (layer, value) => {
    const surface = layer.addMask({ value });
    surface.write(noise(8, 6, value + 1, 'r8unorm'), { x: 40, y: 20, scale: 4 });
    return layer;
  };
  stack.addFill({ name: 'Plaster', color: [200, 190, 170, 255].map((it) => it * full) });
  mask(add(1, { name: NAME, blend: 'multiply', opacity: 0.7 }), 255);
  add(2, { visible: false, alphaLocked: true });
  const group = mask(stack.addGroup({ name: 'Isolated', opacity: 0.8 }), 0);
  add(3, { parent: group });
  add(4, { parent: group, blend: 'screen' });
  const passing = stack.addGroup({ name: 'Passing', passThrough: true });
  add(5, { parent: passing, blend: 'difference' });
  add(6);
  add(7, { clipped: true, opacity: 0.9 });
  stack.add({ name: 'Empty' });
  if (plain) return stack;
  mask(add(8, { blend: 'erase', opacity: 0.333 }), 100);
  mask(add(9, { clipped: true, blend: 'subtract' }), 0).maskEnabled = false;
  add(10, {
    blend: 'normal-map',
    parent: mask(stack.addGroup({ passThrough: true, opacity: 0.5 }), 200),
  });
  return stack;
}
