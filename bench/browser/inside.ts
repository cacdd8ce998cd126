// The headless page's half: it runs what drive.ts asks for.

import { PEERS } from '../contenders/peers.ts';
import type { RunOptions } from '../run.ts';
import type { Message } from '../shell/supervise.ts';
import { work } from '../work.ts';

declare global {
  var runOrder: (options: Omit<RunOptions, 'gpu'>) => Promise<void>;
  var tellSupervisor: (message: Message) => Promise<void>;
}

globalThis.runOrder = (options) =>
  work({ ...options, gpu: navigator.gpu, peers: PEERS }, tellSupervisor);
