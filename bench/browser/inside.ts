// The part of a run inside the headless page: it runs what drive.ts asks for.

import { PEERS } from '../contenders/peers.ts';
import { loadModel, type ModelFile } from '../inputs/glb.ts';
import type { RunOptions } from '../run.ts';
import type { Message } from '../shell/supervise.ts';
import { work } from '../work.ts';

declare global {
  var runRequest: (options: Omit<RunOptions, 'gpu'>, file?: ModelFile) => Promise<void>;
  var tellSupervisor: (message: Message) => Promise<void>;
}

globalThis.runRequest = (options, file) => {
  const model = file && loadModel(file);
  return work({ ...options, gpu: navigator.gpu, peers: PEERS, model }, tellSupervisor);
};
