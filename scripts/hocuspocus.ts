// A recipe for production: one of several Hocuspocus servers that share a Redis and a folder.
//
//   SERVER_ID=a SECRET=… DATA=/srv/rooms REDIS_PORT=6379 PORT=1234 npx tsx scripts/hocuspocus.ts

import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Database } from '@hocuspocus/extension-database';
import { Redis } from '@hocuspocus/extension-redis';
import {
  OutgoingMessage,
  type onChangePayload,
  type onStoreDocumentPayload,
  Server,
} from '@hocuspocus/server';
import * as Y from 'yjs';

function setting(name: string, fallback?: string): string {
  const value = process.env[name] || fallback;
  if (!value) throw new Error(`Set the environment variable ${name}.`);
  return value;
}

const [serverId, secret, data] = [setting('SERVER_ID'), setting('SECRET'), setting('DATA')];

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Your application gives this to those who may edit `room`. It opens no other room. */
const tokenFor = (room: string): string => createHmac('sha256', secret).update(room).digest('hex');

async function folderOf(room: string): Promise<string> {
  const folder = join(data, sha256(room).toString('hex'));
  await mkdir(folder, { recursive: true });
  return folder;
}

// Each server stores a copy of its own, and loads those of all. With one copy for all, a server that
// had missed an edit of a crashed one would overwrite it.
const storage = new Database({
  async fetch({ documentName, document }) {
    const folder = await folderOf(documentName);
    for (const name of await readdir(folder)) {
      if (name.endsWith('.yjs')) Y.applyUpdate(document, await readFile(join(folder, name)));
    }
    return null;
  },
  async store({ documentName, state }) {
    const path = join(await folderOf(documentName), `${serverId}.yjs`);
    await writeFile(`${path}.tmp`, state, { flush: true });
    await rename(`${path}.tmp`, path);
  },
});

class UpdateRedis extends Redis {
  /**
   * Publishes the update itself. The extension would start a sync for each, and in a burst every one
   * of those sends again all that is still on its way.
   */
  override async onChange({
    documentName,
    update,
    transactionOrigin,
  }: onChangePayload): Promise<void> {
    if (transactionOrigin === this.redisTransactionOrigin) return;
    const message = new OutgoingMessage(documentName).createSyncMessage().writeUpdate(update);
    const channel = `${this.configuration.prefix}:${documentName}`;
    const bytes = Buffer.concat([this.messagePrefix, message.toUint8Array()]);
    // Hocuspocus does not catch what this hook throws.
    await this.pub.publish(channel, bytes).catch(console.error);
  }

  /**
   * Starts a sync, which mends what Redis dropped. It takes no lock: the extension would skip the
   * store, for good, while another server held it.
   */
  override async onStoreDocument(payload: onStoreDocumentPayload): Promise<void> {
    // Storing goes on while Redis is down.
    super.onChange(payload as onChangePayload).catch(console.error);
  }
}

const server = new Server(
  {
    address: setting('HOST', '127.0.0.1'),
    port: Number(setting('PORT', '1234')),
    quiet: true,
    // A document travels as one message, and a ping waits behind it. Allow for the slowest link.
    timeout: 600_000,
    extensions: [
      new UpdateRedis({
        host: setting('REDIS_HOST', '127.0.0.1'),
        port: Number(setting('REDIS_PORT', '6379')),
      }),
      storage,
    ],
    async onAuthenticate({ documentName, token }) {
      if (!timingSafeEqual(sha256(token), sha256(tokenFor(documentName)))) {
        throw new Error('The token is not for this room.');
      }
    },
  },
  // By default, ws refuses a message over 100 MiB.
  { maxPayload: 2 ** 30 },
);
await server.listen();
console.log(`Hocuspocus at ${server.webSocketURL}`);
