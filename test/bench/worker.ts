// A worker process with no GPU. Each word of its filter is a step, which misbehaves as the word says.

import { execute } from '../../bench/steps/execute.ts';
import { passing, startOf } from './steps.ts';

const MISHAPS = {
  killed: () => process.kill(process.pid, 'SIGKILL'),
  exits: () => process.exit(3),
};

const send = (message) => new Promise((sent) => process.send(message, sent));

process.once('message', async ({ choices, earlier, deadline }) => {
  const steps = choices.filter.map((name) => passing(name, MISHAPS[name]));
  const results = await execute(steps, earlier ?? startOf(steps), {
    deadline,
    openSession: async () => ({ rig: { device: { destroy() {} } } }),
    onProgress: (progress) => send({ kind: 'progress', progress }),
  });
  await send({ kind: 'finished', results });
});
