import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('../../scripts/relay.ts', import.meta.url));

/** Starts what `npm run relay` does: on a free loopback port, or on the `port` of an earlier one. */
export async function startRelay(port = 0) {
  const child = spawn(process.execPath, ['--import', 'tsx', script, '--port', String(port)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
  const [url] = /ws:\S+/.exec(String(line)) ?? [];
  if (!url) throw new Error('The relay did not start.');
  return {
    url,
    port: Number(new URL(url).port),
    async stop() {
      child.kill();
      await exited;
    },
  };
}
