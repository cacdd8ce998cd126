// The headless page's half: it runs what drive.ts asks for.

import type { Choices } from '../choices.ts';
import { PEERS } from '../contenders/peers.ts';
import { BenchError } from '../measure/rig.ts';
import type { Results } from '../report/results.ts';
import { type Progress, run } from '../run.ts';

/** An error would lose its class on the way out of the page, so it is returned. */
export type Outcome = Results | Pick<BenchError, 'code' | 'message'>;

declare global {
  var runBenchmark: (choices: Choices, host: string) => Promise<Outcome>;
  var reportProgress: (progress: Progress) => void;
}

globalThis.runBenchmark = async (choices, host) => {
  try {
    return await run({
      ...choices,
      host,
      gpu: navigator.gpu,
      peers: PEERS,
      onProgress: reportProgress,
    });
  } catch (error) {
    if (error instanceof BenchError) return { code: error.code, message: error.message };
    throw error;
  }
};
