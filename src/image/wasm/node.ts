// A codec's thread in Node. Node's modules are asked for at run time, so that no bundler sees them.

import type { Answer, Job, Thread } from './thread.ts';

/** The parts of `node:module` and `node:worker_threads` that are used here. */
interface Builtins {
  createRequire(from: string): { resolve(path: string): string };
  Worker: new (
    code: string,
    options: object,
  ) => { once(event: string, listener: (value: Answer) => void): void; terminate(): void };
}

/** The codecs can only fetch their binaries, which Node cannot do for a file, so this reads it for them. */
const PROGRAM = `
  const { readFileSync } = require('node:fs');
  const { pathToFileURL } = require('node:url');
  const { parentPort, workerData } = require('node:worker_threads');
  const { script, binary, method, input, extra } = workerData;
  let log = '';
  import(pathToFileURL(script)).then(async ({ default: create }) => {
    const codec = await create({ wasmBinary: readFileSync(binary), printErr: (line) => (log = line) });
    try {
      const result = codec[method](input, ...extra);
      const output = new Uint8Array(result.data ?? result);
      parentPort.postMessage({ output, log }, [output.buffer]);
    } catch {
      parentPort.postMessage({ log });
    }
  });
`;

/** Gives nothing outside Node. */
export function nodeThread(
  path: string,
  job: Job,
  transferList: ArrayBuffer[],
): Thread | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  const builtin = process?.getBuiltinModule as ((name: string) => Builtins) | undefined;
  if (!builtin) return undefined;
  const { resolve } = builtin('node:module').createRequire(import.meta.url);
  const workerData = { ...job, script: resolve(`${path}.js`), binary: resolve(`${path}.wasm`) };
  const { Worker: NodeWorker } = builtin('node:worker_threads');
  const worker = new NodeWorker(PROGRAM, { eval: true, execArgv: [], workerData, transferList });
  const answer = new Promise<Answer>((resolve, reject) => {
    worker.once('message', resolve);
    worker.once('error', reject);
  });
  return { answer, terminate: () => worker.terminate() };
}
