// One peer's socket: sends in order and with backpressure, reports progress, and notices a dead link.

import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { messageYjsSyncStep2, messageYjsUpdate } from 'y-protocols/sync';
import { RELAY_MESSAGE, SMALL_TRANSFER_BYTES } from '../../src/sync/relay-link.ts';
import { encodeMessage, HEARTBEAT, MESSAGE } from './messages.ts';
import { splitUpdate } from './updates.ts';

const PIECE_BYTES = 256 * 1024;
/** A ping follows this much data, so pongs come back all through a slow download. */
const FRAME_BYTES = 64 * 1024;
/** y-websocket hangs up after 30 s without a message, even in the middle of its own upload. */
export const HEARTBEAT_MS = 10_000;
/** A peer is dropped after this many heartbeats without a byte from it. */
const MAX_SILENT_BEATS = 6;

/** Close codes after which y-websocket reconnects. */
export const GOING_AWAY = 1001;
export const INTERNAL_ERROR = 1011;

export class Connection {
  /** Whether the peer has said hello. A stock client logs an error for our own message types. */
  hasLink = false;
  readonly #socket: WebSocket;
  readonly #maxBacklogBytes: number;
  #tail: Promise<void> = Promise.resolve();
  /** Set from an announcement to its message's last frame. No other message may come in between. */
  #writing = false;
  /** Bytes of updates since the queue last had none. */
  #transfer = { done: 0, total: 0, announced: false };
  #unreportedBytes = 0;
  #unpingedBytes = 0;
  #silentBeats = 0;

  /** `stream` is the TCP socket under `socket`, which shows bytes before their message is whole. */
  constructor(socket: WebSocket, stream: Socket, maxBacklogBytes: number) {
    this.#socket = socket;
    this.#maxBacklogBytes = maxBacklogBytes;
    stream.prependListener('data', ({ length }: Buffer) => this.#onBytes(length));
    const timer = setInterval(() => this.#beat(), HEARTBEAT_MS);
    socket.once('close', () => clearInterval(timer));
  }

  get open(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  /** Sends a message after those queued before it, and not before `stored` resolves. */
  send(message: Uint8Array, stored?: Promise<void>): void {
    this.#enqueue(stored, () => this.#write(message));
  }

  /** As `send`, in pieces. Only the last piece of a sync step 2 has that type, which fires `synced`. */
  sendUpdate(update: Uint8Array, stored: Promise<void>, isStep2 = false): void {
    const { done, total } = this.#transfer;
    if (total - done > this.#maxBacklogBytes) {
      // The room changes faster than this peer reads. A new sync leaves out what was since deleted.
      this.#socket.terminate();
      return;
    }
    this.#transfer.total += update.length;
    this.#enqueue(stored, async () => {
      const transfer = this.#transfer;
      const end = transfer.done + update.length;
      for (const { piece, last } of splitUpdate(update, PIECE_BYTES)) {
        if (!this.open) return;
        const type = last && isStep2 ? messageYjsSyncStep2 : messageYjsUpdate;
        const message = encodeMessage(MESSAGE.sync, type, piece);
        if (transfer.total > SMALL_TRANSFER_BYTES) this.#announce(message.length);
        await this.#write(message);
        // Each piece has a header of its own, so together they are a little longer than the update.
        transfer.done = last ? end : Math.min(transfer.done + piece.length, end - 1);
      }
      if (transfer.done < transfer.total) return;
      if (transfer.announced) this.#announce(0);
      this.#transfer = { done: 0, total: 0, announced: false };
    });
  }

  /** Tells the peer that all it sent so far is stored, after all that is queued for it. */
  acknowledge(id: number, stored: Promise<void>): void {
    this.#unreportedBytes = 0;
    this.send(encodeMessage(RELAY_MESSAGE.ack, id), stored);
  }

  close(code: number, reason: string): void {
    this.#socket.close(code, reason);
  }

  #enqueue(stored: Promise<void> | undefined, task: () => Promise<void>): void {
    this.#tail = this.#tail
      .then(() => stored)
      .then(() => (this.open ? task() : undefined))
      .catch(() => this.close(INTERNAL_ERROR, 'The relay could not store or send the room.'));
  }

  #announce(nextBytes: number): void {
    if (!this.hasLink) return;
    const { done, total } = this.#transfer;
    this.#transfer.announced = true;
    this.#socket.send(encodeMessage(RELAY_MESSAGE.sending, done, total, nextBytes));
  }

  /** Resolves when the operating system has taken the message, or the socket has closed. */
  async #write(message: Uint8Array): Promise<void> {
    this.#writing = true;
    for (let at = 0; at < message.length && this.open; at += FRAME_BYTES) {
      const frame = message.subarray(at, at + FRAME_BYTES);
      const fin = at + FRAME_BYTES >= message.length;
      await new Promise((sent) => this.#socket.send(frame, { fin }, sent));
      this.#unpingedBytes += frame.length;
      if (this.#unpingedBytes >= FRAME_BYTES) this.#ping();
    }
    this.#writing = false;
  }

  #ping(): void {
    this.#unpingedBytes = 0;
    this.#socket.ping();
  }

  #onBytes(length: number): void {
    this.#silentBeats = 0;
    if (!this.hasLink) return;
    this.#unreportedBytes += length;
    if (this.#writing || this.#unreportedBytes < SMALL_TRANSFER_BYTES) return;
    this.#socket.send(encodeMessage(RELAY_MESSAGE.received, this.#unreportedBytes));
    this.#unreportedBytes = 0;
  }

  #beat(): void {
    if (++this.#silentBeats > MAX_SILENT_BEATS) {
      this.#socket.terminate();
      return;
    }
    this.#ping();
    // It passes the queue, which may be waiting for the disk.
    if (!this.#writing) this.#socket.send(HEARTBEAT);
  }
}
