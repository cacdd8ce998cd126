import { wrap } from 'comlink';
import { jobs } from './jobs.ts';

const worker = wrap(new Worker(new URL('worker.ts', import.meta.url), { type: 'module' }));
globalThis.threads = { page: jobs, worker };
