import { fork } from 'node:child_process';
import type { Launch, Message } from './supervise.ts';

/** The argument that makes a script the worker, which waits for a request. */
export const AS_WORKER = '--as-worker';

/** Runs each request in a new Node process of `script`. */
export const forkWorker =
  (script: string): Launch =>
  (request, send) => {
    const child = fork(script, [AS_WORKER], { execArgv: [...process.execArgv, '--expose-gc'] });
    child.on('message', (message) => send(message as Message));
    child.on('error', ({ message }) => send({ kind: 'crashed', message }));
    // Unlike `exit`, `close` comes after the last message.
    child.on('close', (status, signal) =>
      send({ kind: 'crashed', message: `the process ended with ${signal ?? `status ${status}`}` }),
    );
    child.send(request);
    return () => {
      // A process that is stuck in a driver can take long to die, and nothing waits for it.
      child.kill('SIGKILL');
      child.channel?.unref();
      child.unref();
    };
  };
