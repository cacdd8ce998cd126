// The full soak: TEXPATCH_SOAK=100000 npm test -- soak

import fc from 'fast-check';
import { History } from 'texpatch';
import { afterAll, expect, test } from 'vitest';
import { program } from '../conformance/commands.ts';
import { Player } from '../conformance/player.ts';
import { StepModel } from '../conformance/steps.ts';
import { gpu } from '../support/dawn.ts';
import { openBench } from '../support/rig.ts';

const COMMANDS = Number(process.env.TEXPATCH_SOAK ?? 600);
const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const soak = async ({ rig, meter }) => {
  const surfaces = [
    { width: 100, height: 70, seed: 1, budget: 300_000 },
    { width: 65, height: 90, seed: 2, budget: Infinity, paged: 'blank', mips: true },
  ];
  const programs = fc.noBias(program({ brushes: true }));
  const sample = (seed) => fc.sample(programs, { seed, numRuns: 1 })[0];
  const player = new Player(rig, { ...sample(0), surfaces }, 'rgba8unorm');
  const memory = [];
  for (let played = 0, seed = 1; played < COMMANDS; seed++) {
    const commands = [0, 1, 2, 3].flatMap((part) => sample(4 * seed + part).commands);
    await player.play(commands);
    played += commands.length;
    memory.push(meter.bytes);
    // Saves and undo steps hold memory by design, so their owner lets old ones go.
    for (const [i, side] of player.sides.entries()) {
      for (const { gpu: saved } of side.saved.splice(0)) saved.destroy();
      if (seed % 4 !== 0) continue;
      side.history.gpu.destroy();
      const { budget } = surfaces[i];
      side.history = {
        gpu: new History(side.twin.gpu, { budget }),
        model: new StepModel(side.twin.cpu),
      };
    }
  }
  const [early, late] = [memory.splice(0, memory.length / 2), memory].map((half) =>
    Math.max(...half),
  );
  console.log(
    `${COMMANDS} commands: at most ${early} bytes on the GPU in the first half, ${late} in the second.`,
  );
  expect(late).toBeLessThan(1.25 * early);
};

test('a soak equals the reference, in flat memory', () => run(soak), 300 * COMMANDS);
