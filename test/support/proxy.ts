import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * A bad link to a loopback `port`. `up` leads to the server, and `down` from it. Each has
 * `bytesPerSecond`, which holds for each connection; `stallAfter`, a count of `bytes` at which it
 * stands still; and `bytes`, all that it has carried. The first two may be set at any time.
 */
export async function startProxy(port, { bytesPerSecond = Infinity } = {}) {
  const [up, down] = [0, 1].map(() => ({ bytesPerSecond, stallAfter: Infinity, bytes: 0 }));
  const sockets = new Set();

  async function carry(from, to, link) {
    let due = 0;
    for await (let chunk of from) {
      while (chunk.length > 0 && !to.destroyed) {
        const length = Math.min(link.stallAfter - link.bytes, Math.ceil(link.bytesPerSecond / 20));
        if (length <= 0) {
          await sleep(5);
          continue;
        }
        const part = chunk.subarray(0, length);
        chunk = chunk.subarray(part.length);
        link.bytes += part.length;
        // A timer fires late, so the next part may make up for a little of that.
        due = Math.max(due, performance.now() - 20) + (1000 * part.length) / link.bytesPerSecond;
        if (due > performance.now()) await sleep(due - performance.now());
        await new Promise((written) => to.write(part, written));
      }
    }
  }

  const server = createServer({ noDelay: true }, (client) => {
    const target = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to, link] of [
      [client, target, up],
      [target, client, down],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => sockets.delete(from));
      carry(from, to, link).then(
        () => to.end(),
        () => to.destroy(),
      );
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** Cuts every connection, and loses what is on the way. New ones are accepted. */
  const drop = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    up,
    down,
    drop,
    stall() {
      for (const link of [up, down]) link.stallAfter = link.bytes;
    },
    resume() {
      for (const link of [up, down]) link.stallAfter = Infinity;
    },
    async close() {
      drop();
      await new Promise((closed) => server.close(closed));
    },
  };
}
