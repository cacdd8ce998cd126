// The part of a run inside the headless page: it runs what drive.ts asks for.

import { PEERS } from '../contenders/peers.ts';
import type { RunOptions } from '../run.ts';
import type { Message } from '../shell/supervise.ts';
import { work } from '../work.ts';

declare global {
  var runRequest: (options: Omit<RunOptions, 'gpu'>) => Promise<void>;
  var tellSupervisor: (message: Message) => Promise<void>;
}

globalThis.runRequest = (options) =>
  work({ ...options, gpu: navigator.gpu, peers: PEERS }, tellSupervisor);
