import { PatchError, type PatchErrorCode } from '../common/errors.ts';

type End = readonly [code: PatchErrorCode, message: string];

export const deviceLost = (cause: string): End => [
  'device-lost',
  `The GPU device was lost (${cause}). Make a new device and a new Patcher.`,
];

/** Whether a patcher is still usable. Its end rejects all that waits for the GPU. */
export class Lifetime {
  #end: End | undefined;
  readonly #waiting = new Set<(error: PatchError) => void>();

  get ended(): boolean {
    return this.#end !== undefined;
  }

  check(): void {
    if (this.#end) throw new PatchError(...this.#end);
  }

  end(...end: End): void {
    this.#end ??= end;
    for (const reject of this.#waiting) reject(new PatchError(...this.#end));
  }

  /** Waits for the device. A mapping can fail before the device's loss is reported. */
  async wait(work: Promise<unknown>): Promise<void> {
    await new Promise((resolve, reject) => {
      const fail = (cause: Error): void =>
        reject(new PatchError(...(this.#end ?? deviceLost(cause.message)), { cause }));
      this.#waiting.add(reject);
      work.then(resolve, fail).finally(() => this.#waiting.delete(reject));
      this.check();
    });
    this.check();
  }
}
