import type { TrialScope } from './scope.ts';

/** How many batches of a round are timed on the GPU. Their mean evens out a coarse clock. */
const LAPS = 16;

/** GPU time, from a pair of timestamps round each of a round's last batches. */
export class GpuTimer {
  readonly #scope: TrialScope;
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;

  constructor(scope: TrialScope) {
    const { device } = scope;
    const label = 'timestamps';
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.#scope = scope;
    this.#querySet = device.createQuerySet({ label, type: 'timestamp', count: 2 * LAPS });
    this.#resolved = scope.uncounted(() => device.createBuffer({ label, size: 16 * LAPS, usage }));
  }

  /** The timestamps of a batch that has `left` more after it. */
  lap(left: number): GPUComputePassTimestampWrites | undefined {
    if (left >= LAPS) return undefined;
    const querySet = this.#querySet;
    return { querySet, beginningOfPassWriteIndex: 2 * left, endOfPassWriteIndex: 2 * left + 1 };
  }

  /** The mean milliseconds of a batch in the last round, unless the contender wrote no timestamps. */
  async read(batches: number): Promise<number | undefined> {
    const count = 2 * Math.min(batches, LAPS);
    const bytes = await this.#scope.download(8 * count, (encoder, buffer) => {
      encoder.resolveQuerySet(this.#querySet, 0, count, this.#resolved, 0);
      encoder.copyBufferToBuffer(this.#resolved, 0, buffer, 0, 8 * count);
    });
    const stamps = new BigUint64Array(bytes);
    let [total, laps] = [0, 0];
    for (let i = 0; i < count; i += 2) {
      // A query that was never written is 0, and a GPU's clock may be reset between two.
      if (stamps[i] === 0n || stamps[i + 1] < stamps[i]) continue;
      total += Number(stamps[i + 1] - stamps[i]);
      laps++;
    }
    return laps > 0 ? total / laps / 1e6 : undefined;
  }

  destroy(): void {
    this.#querySet.destroy();
  }
}
