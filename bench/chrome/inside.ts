// The headless page's half: it runs what drive.ts asks for.

import { PEERS } from '../contenders/peers.ts';
import type { Order } from '../run.ts';
import type { Message } from '../shell/supervise.ts';
import { work } from '../work.ts';

declare global {
  var runOrder: (order: Order, host: string) => Promise<void>;
  var tellSupervisor: (message: Message) => Promise<void>;
}

globalThis.runOrder = (order, host) =>
  work({ ...order, host, gpu: navigator.gpu, peers: PEERS }, tellSupervisor);
