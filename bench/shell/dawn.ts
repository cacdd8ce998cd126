// The command in Node, on Dawn. One script is both the supervisor and, forked, its worker.

import { fileURLToPath } from 'node:url';
import { BenchError } from '../measure/rig.ts';
import type { RunRequest } from '../run.ts';
import { work } from '../work.ts';
import { benchmark, main, processor } from './command.ts';
import { parseFlags, USAGE } from './flags.ts';
import { AS_WORKER, forkWorker } from './fork.ts';

function weigh(work: () => void): number {
  const used = ({ heapUsed, arrayBuffers } = process.memoryUsage()): number =>
    heapUsed + arrayBuffers;
  // Buffers are freed in the background, and a second collection waits for those of the first.
  gc?.();
  gc?.();
  const before = used();
  work();
  return Math.max(used() - before, 0);
}

async function workOn(request: RunRequest): Promise<void> {
  const { create, globals } = await import('webgpu');
  // Dawn would round timestamps to 65 µs. It aborts the process if this object is collected.
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  Object.assign(globalThis, globals, { gpu });
  const host = `Node ${process.versions.node} on Dawn, ${processor()}`;
  await work(
    { ...request, gpu, host, weigh },
    (message) => new Promise((sent) => process.send?.(message, () => sent())),
  );
}

/** The body of a bundled script. `implied` are arguments that it has without being given them. */
export async function runScript(implied: readonly string[] = []): Promise<void> {
  const args = process.argv.slice(2);
  if (args[0] === AS_WORKER) {
    process.once('message', workOn);
    process.once('disconnect', () => process.exit(1));
    return;
  }
  await main(async () => {
    const flags = parseFlags([...implied, ...args]);
    if (flags.help) {
      console.log(USAGE);
      return 0;
    }
    if (flags.on !== 'node') {
      const message = 'This bundle runs only in Node. For a browser, use npm run bench.';
      throw new BenchError('usage', message);
    }
    return benchmark(flags, forkWorker(fileURLToPath(import.meta.url)));
  });
}
