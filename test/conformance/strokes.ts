// Strokes against their twin. test/paint checks that the twin's results are the right ones.

import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { noise } from '../support/images.ts';
import { SCRIBBLE, stroke } from '../support/painting.ts';

const RED = [220, 40, 10, 255];

export const strokes = {
  async 'round tips of every size and hardness, with mips'({ rig, patcher }) {
    const wall = rig.surface(noise(100, 80), { mips: true });
    for (const options of [
      { size: 1 },
      { size: 0.4, pressureSize: false },
      { size: 19, hardness: 0.3, flow: 0.2, opacity: 0.7, pressureFlow: true },
      { size: 90, hardness: 0, flow: 0.01, spacing: 0.3, color: [0, 99, 200, 140] },
      { size: 9, wrap: true, symmetry: { mirror: 'x', count: 3 }, spacing: 0.6, stabilizer: 6 },
      { size: 7, jitter: { position: 1, size: 0.8, flow: 0.5 }, seed: 4, curve: false },
    ]) {
      stroke(
        wall,
        [[8.3, 9.1, 0.1], ...SCRIBBLE],
        { color: RED, ...options },
        () => options.size > 10 && patcher.submit(),
      );
      await wall.check();
    }
  },

  async 'every mode, across pages and in a mask'({ rig, patcher }) {
    const wall = rig.paged(noise(100, 80));
    const mask = rig.source(noise(90, 70, 3, 'r8unorm'));
    const histories = [new History(wall.gpu), new reference.History(wall.cpu)];
    for (const options of [
      { blend: 'multiply', color: RED, channels: 'rb', space: 'linear' },
      { mode: 'erase', mask },
      { mode: 'clone', offset: { x: -13, y: 21 } },
      { mode: 'clone', source: rig.source(noise(23, 31, 5)), wrap: true, blend: 'replace' },
      { mode: 'blur', radius: 1.5, wrap: true },
      { mode: 'smudge', spacing: 0.7, mask },
      { mode: 'original', opacity: 0.8 },
      { mode: 'flatten' },
    ]) {
      stroke(wall, SCRIBBLE, { size: 17, hardness: 0.5, spacing: 0.4, ...options }, () =>
        patcher.submit(),
      );
      for (const history of histories) history.commit();
      await wall.check();
    }
  },

  async 'an image tip on three maps of different sizes and formats'({ rig }) {
    const maps = [
      noise(100, 80),
      noise(50, 80, 2, 'r8unorm'),
      { ...noise(130, 70, 3), alpha: 'data' },
    ].map((it) => rig.surface(it));
    const targets = [
      { surface: maps[0], color: RED },
      { surface: maps[1], mode: 'raise', height: 70 },
      { surface: maps[2], color: [0, 0, 0, 255], opacity: 0.5 },
    ];
    const mask = rig.surface(noise(100, 60, 4, 'r8unorm'));
    for (const tip of [noise(40, 22, 5), noise(6, 9, 6, 'r8unorm')].map((it) => rig.source(it))) {
      const options = {
        tip,
        size: 15,
        spacing: 1.3,
        followPath: true,
        jitter: { rotation: 0.4 },
        symmetry: { mirror: 'y' },
      };
      stroke(targets, SCRIBBLE, { ...options, mask: tip.cpu.width > 9 ? mask : undefined });
      for (const map of maps) await map.check();
    }
  },

  async 'the height modes on floats'({ rig }) {
    const land = rig.surface(noise(100, 80, 1, 'r32float'));
    for (const options of [
      { mode: 'raise', height: 3 },
      { mode: 'lower', height: 5 },
      { mode: 'smooth' },
      { mode: 'flatten', height: -1 },
    ]) {
      stroke(land, SCRIBBLE, { size: 20, hardness: 0.2, spacing: 0.4, flow: 0.3, ...options });
      await land.check(1e-4);
    }
  },
};
