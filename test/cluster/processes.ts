import { spawn } from 'node:child_process';
import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const recipe = fileURLToPath(new URL('../../scripts/hocuspocus.ts', import.meta.url));

/** Redis cannot choose a port by itself. */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Redis and the recipe's servers, on loopback and in a temporary folder. `close` removes them all. */
export async function createCluster() {
  const folder = mkdtempSync(join(tmpdir(), 'texpatch-cluster-'));
  const [secret, redisPort] = [randomUUID(), await freePort()];
  const running = [];

  /** Resolves once the process prints something that matches `ready`. */
  async function start(command, args, env, ready) {
    const child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = new Promise((resolve) => child.on('close', resolve));
    const stop = (signal) => {
      child.kill(signal);
      return closed;
    };
    running.push(stop);
    let output = '';
    const [match] = await new Promise((resolve, reject) => {
      child.on('error', reject);
      closed.then(() => reject(new Error(`${command} did not start.\n${output}`)));
      child.stdout.on('data', (text) => {
        output += text;
        if (ready.test(output)) resolve(ready.exec(output));
      });
    });
    return { match, stop };
  }

  return {
    tokenFor: (room) => createHmac('sha256', secret).update(room).digest('hex'),
    startRedis: (pubsubLimit = '1gb') =>
      start(
        'redis-server',
        [
          ...['--bind', '127.0.0.1', '--port', String(redisPort), '--dir', folder, '--save', ''],
          ...['--client-output-buffer-limit', 'pubsub', pubsubLimit, '0', '0'],
        ],
        {},
        /Ready to accept connections/,
      ),
    async startServer(id) {
      const env = {
        SERVER_ID: id,
        SECRET: secret,
        DATA: folder,
        HOST: '127.0.0.1',
        PORT: '0',
        REDIS_HOST: '127.0.0.1',
        REDIS_PORT: String(redisPort),
      };
      const { match, stop } = await start(
        process.execPath,
        ['--import', 'tsx', recipe],
        env,
        /ws:\S+/,
      );
      return { url: match, stop };
    },
    async close() {
      await Promise.all(running.map((stop) => stop('SIGKILL')));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
