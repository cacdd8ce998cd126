// A run of the benchmark. Node, headless Chrome and the page all call this.

import { type Choices, commandFor } from './choices.ts';
import { listLoads } from './loads/index.ts';
import { type Scale, sizesFor } from './loads/scale.ts';
import { measure } from './measure/measure.ts';
import { BenchError, Rig } from './measure/rig.ts';
import type { Effort } from './measure/rounds.ts';
import type { Load } from './measure/trial.ts';
import {
  FORMAT,
  type LoadResult,
  type Measurement,
  type Results,
  VERSION,
} from './report/results.ts';
import { judge } from './report/targets.ts';

export interface Progress {
  /** Loads finished, of `total`. */
  readonly done: number;
  readonly total: number;
  /** The load and the contender that start now. */
  readonly name: string;
  readonly contender: string;
  /** The loads that are finished. */
  readonly results: Results;
}

export interface RunOptions extends Choices {
  readonly gpu: GPU;
  readonly host: string;
  /** The contenders that need a browser. */
  readonly peers?: Scale['peers'];
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

const THOROUGH: Effort = { samples: 9, roundMs: 150 };
/** A software adapter has no clocks to raise, and its batches are long. */
const SOFTWARE: Effort = { samples: 5, roundMs: 80 };
const QUICK: Effort = { samples: 3, roundMs: 30 };

function select(loads: Load[], filter: readonly string[]): Load[] {
  const stray = filter.find((word) => !loads.some(({ name }) => name.includes(word)));
  if (stray !== undefined) {
    const names = new Set(loads.map(({ name }) => name.replace(/\/\d+$/, '')));
    const message = `No load of this run has "${stray}" in its name. They are: ${[...names].join(', ')}.`;
    throw new BenchError('usage', message);
  }
  return loads.filter(
    ({ name }) => filter.length === 0 || filter.some((word) => name.includes(word)),
  );
}

export async function run(options: RunOptions): Promise<Results> {
  const { gpu, host, filter, quick, signal, peers = [] } = options;
  const rig = await Rig.open(gpu);
  try {
    const adapter = rig.info;
    const full = adapter.software ? SOFTWARE : THOROUGH;
    const session = { gpu, rig, signal, ...(quick ? QUICK : full) };
    const scale = { ...sizesFor(adapter, quick, options.side), sweeps: !quick, peers };
    const chosen = select(listLoads(scale, adapter), filter);
    const start = new Date();
    const loads: LoadResult[] = [];
    const results = (): Results => ({
      format: FORMAT,
      version: VERSION,
      date: start.toISOString(),
      command: commandFor(options, peers.length > 0 ? 'chrome' : 'node'),
      seconds: Math.round((Date.now() - start.getTime()) / 1000),
      host,
      adapter,
      quick,
      loads: [...loads],
      verdicts: judge(adapter, loads).filter(
        ({ load }) => filter.length === 0 || chosen.some(({ name }) => name.includes(load)),
      ),
    });

    for (const load of chosen) {
      const { most, mode, entries, ...info } = load;
      const progress = { done: loads.length, total: chosen.length, name: load.name };
      const measurements: Measurement[] = [];
      for (const entry of entries()) {
        options.onProgress?.({ ...progress, contender: entry.name, results: results() });
        measurements.push(await measure(session, load, entry));
      }
      loads.push({ ...info, measurements });
    }
    return results();
  } finally {
    rig.device.destroy();
  }
}
