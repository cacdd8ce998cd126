// A device that has compiled only a general kernel runs it in place of a special one.

import { useDawn } from '../support/dawn.ts';
import { noise } from '../support/images.ts';

const test = await useDawn();

test('the general kernel draws every row of the first batch that only replaces', async ({
  rig,
}) => {
  const wall = rig.surface(noise(64, 64));
  const [source, other] = [2, 3].map((seed) => rig.surface(noise(20, 60, seed)));
  // Two textures and two blends in one batch compile the general kernel.
  wall.apply(source);
  wall.apply(other, { x: 9, blend: 'cutout' });
  await wall.check();

  wall.applyMany(source, Int32Array.of(30, 0, 40, 4));
  await wall.check();
});
