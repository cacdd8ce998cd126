import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

const script = fileURLToPath(new URL('../../scripts/relay.ts', import.meta.url));

/** The data folder of the last relay on each port. */
const folderAt = new Map();
const temporary = [];
const running = new Set();

// Vitest ends its workers by a signal, so a listener for `exit` would not run.
afterAll(async () => {
  await Promise.all([...running].map((relay) => relay.kill()));
  for (const folder of temporary.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder, which is removed after the file's tests. */
export function temporaryFolder() {
  temporary.push(mkdtempSync(join(tmpdir(), 'texpatch-relay-')));
  return temporary.at(-1);
}

/**
 * Starts what `npm run relay` does: on a free loopback port, or on the `port` of an earlier one, whose
 * rooms it then has, unless `data` names another folder. `flags` are further arguments.
 */
export async function startRelay(
  port = 0,
  { data = folderAt.get(port) ?? temporaryFolder(), flags = [] } = {},
) {
  const args = ['--import', 'tsx', script, '--port', String(port), '--data', data, ...flags];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
  const [url] = /ws:\S+/.exec(String(line)) ?? [];
  if (!url) throw new Error('The relay did not start.');
  const end = async (signal) => {
    child.kill(signal);
    await exited;
    running.delete(relay);
  };
  const relay = {
    url,
    port: Number(new URL(url).port),
    data,
    pid: child.pid,
    stop: () => end('SIGTERM'),
    /** Gives the relay no chance to finish anything. */
    kill: () => end('SIGKILL'),
  };
  folderAt.set(relay.port, data);
  running.add(relay);
  return relay;
}
