// What a codec's thread is asked, and what it answers.

import type { Bytes } from '../file.ts';

/** One call of a codec. Its arguments are `input` and then `extra`. */
export interface Job {
  readonly method: 'encode' | 'decode';
  readonly input: Bytes | Uint8ClampedArray<ArrayBuffer>;
  readonly extra: readonly unknown[];
}

export interface Answer {
  /** The file or its RGBA texels. There are none if the codec failed. */
  readonly output: Bytes | undefined;
  /** The last that the codec printed, which is its reason if it failed. */
  readonly log: string;
}

export interface Thread {
  /** Rejects if the codec cannot be loaded. */
  readonly answer: Promise<Answer>;
  terminate(): void;
}

type Encoder = { encode(...args: never[]): Uint8Array | null };

/** The body of a browser's worker. `create` is the default export of an encoder's module. */
export function serveEncoder(create: (options: object) => Promise<Encoder>): void {
  self.onmessage = async ({ data: { input, extra } }: MessageEvent<Job>) => {
    let [log, encoder]: [string, Encoder?] = [''];
    const printErr = (line: string): void => {
      log = line;
    };
    try {
      encoder = await create({ printErr });
      const output = encoder.encode(...([input, ...extra] as never[]));
      self.postMessage({ output, log });
    } catch (error) {
      self.postMessage(encoder ? { log } : { loadFault: String(error) });
    }
  };
}
