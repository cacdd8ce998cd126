import { BenchError } from './measure/rig.ts';
import { type RunOptions, run } from './run.ts';
import type { Message } from './shell/supervise.ts';

/** A run in a process or a headless page of its own, which tells its supervisor how it goes. */
export async function work(
  options: RunOptions,
  send: (message: Message) => Promise<void>,
): Promise<void> {
  try {
    const results = await run({
      ...options,
      onProgress: (progress) => send({ kind: 'progress', progress }),
    });
    await send({ kind: 'finished', results });
  } catch (error) {
    if (!(error instanceof BenchError)) throw error;
    await send({ kind: 'refused', code: error.code, message: error.message });
  }
}
