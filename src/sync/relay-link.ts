// What the relay tells a peer beyond y-websocket's protocol. docs/relay.md lists the messages.

import type { Doc, Transaction } from 'yjs';
import { ByteReader, ByteWriter } from './bytes.ts';

/** The message types of our own, far above y-websocket's. The relay imports them from here. */
export const RELAY_MESSAGE = { request: 100, ack: 101, sending: 102, received: 103 } as const;

/** A transfer of at most this many bytes reports no progress. */
export const SMALL_TRANSFER_BYTES = 64 * 1024;

const SYNC_MESSAGE = 0;
const SYNC_STEP_1 = 0;

/** The slowest link on which an announced message is waited for: 4 KiB a second. */
const MIN_BYTES_PER_MS = 4.096;

/** Ids are never reused, so a link cannot take an ack that was meant for a destroyed one. */
let lastRequestId = 0;

/** Bytes of a transfer under way. `total` grows if more is queued meanwhile. */
export interface RelayProgress {
  readonly direction: 'in' | 'out';
  readonly done: number;
  readonly total: number;
}

/** The part of y-websocket's `WebsocketProvider` that a `RelayLink` uses. */
export interface RelayProvider {
  readonly doc: Doc;
  readonly ws: { send(data: Uint8Array<ArrayBuffer>): void } | null;
  readonly wsconnected: boolean;
  wsLastMessageReceived: number;
  readonly messageHandlers: unknown[];
  on(name: 'status' | 'connection-close', listener: (event: unknown) => void): unknown;
  off(name: 'status' | 'connection-close', listener: (event: unknown) => void): unknown;
}

/** A handler gets lib0's encoder for the reply, and its decoder just after the message's type. */
type MessageHandler = (
  reply: { readonly bufs: readonly Uint8Array[]; readonly cpos: number },
  message: { readonly arr: Uint8Array; readonly pos: number },
  provider: RelayProvider,
  /** False for a message from another tab. */
  fromSocket: boolean,
  type: number,
) => void;

/** What is known about one socket. A version is a value of `RelayLink.#version`, or -1 for none. */
interface Connection {
  /** Every change up to this version has been sent. */
  sent: number;
  /** Every change up to this version is on the relay's disk. */
  stored: number;
  /** Whether the relay has answered, and so has already sent its opening sync step 1. */
  answered: boolean;
  /** The request in flight, with `sent` and `upload.total` as they were when it left. */
  request: { id: number; sent: number; bytes: number } | undefined;
  upload: { done: number; total: number };
  download: RelayProgress | undefined;
}

interface Confirmation {
  readonly version: number;
  /** Only the ack of a later request counts. */
  readonly afterId: number;
  readonly resolve: () => void;
}

/** Tells whether texpatch's relay has stored a document, and how far a transfer is. One a provider. */
export class RelayLink {
  readonly #provider: RelayProvider;
  readonly #providerSync: MessageHandler;
  readonly #listeners = new Set<() => void>();
  /** Counts the document's changes, except the relay's, which it stores before it sends them. */
  #version = 0;
  #connection: Connection | undefined;
  #confirmations: Confirmation[] = [];
  #refusal: string | undefined;
  #applyingFromRelay = false;
  /** The state that listeners last heard of, as JSON. */
  #reported = '';

  constructor(provider: RelayProvider) {
    this.#provider = provider;
    this.#providerSync = provider.messageHandlers[SYNC_MESSAGE] as MessageHandler;
    provider.messageHandlers[SYNC_MESSAGE] = this.#onSync;
    this.#handle(RELAY_MESSAGE.ack, this.#onAck);
    this.#handle(RELAY_MESSAGE.sending, this.#onSending);
    this.#handle(RELAY_MESSAGE.received, this.#onReceived);
    provider.on('status', this.#onStatus);
    provider.on('connection-close', this.#onClose);
    provider.doc.on('update', this.#onUpdate);
    provider.doc.on('afterTransaction', this.#onTransaction);
    this.#onStatus();
  }

  /** True while connected, if the relay has written to disk all that the document holds. */
  get delivered(): boolean {
    return this.#connection?.stored === this.#version;
  }

  /** The transfer under way, if it is over 64 KiB. Of two at once, the incoming one. */
  get progress(): RelayProgress | undefined {
    if (!this.#connection) return undefined;
    const { download, upload } = this.#connection;
    if (download || upload.total <= SMALL_TRANSFER_BYTES) return download;
    return { direction: 'out', ...upload };
  }

  /** Why the relay refused this peer. The provider then stays off until its `connect()`. */
  get refusal(): string | undefined {
    return this.#refusal;
  }

  /**
   * Makes a round trip. Resolves once the relay has stored all that the document held at the call,
   * and this peer has all that the relay held then. It waits across disconnections, and never
   * settles after `destroy()`.
   */
  readonly confirm = (): Promise<void> =>
    new Promise((resolve) => {
      // A call from inside a transaction must also wait for that transaction's update.
      queueMicrotask(() => {
        this.#confirmations.push({ version: this.#version, afterId: lastRequestId, resolve });
        this.#request();
      });
    });

  /** Calls `listener` when `delivered`, `progress` or `refusal` changes. Returns what stops that. */
  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Leaves the provider connected. */
  destroy(): void {
    const provider = this.#provider;
    // The other handlers stay, idle, because the provider logs an error for a type without one.
    if (provider.messageHandlers[SYNC_MESSAGE] === this.#onSync) {
      provider.messageHandlers[SYNC_MESSAGE] = this.#providerSync;
    }
    provider.off('status', this.#onStatus);
    provider.off('connection-close', this.#onClose);
    provider.doc.off('update', this.#onUpdate);
    provider.doc.off('afterTransaction', this.#onTransaction);
    this.#connection = undefined;
    this.#confirmations = [];
    this.#listeners.clear();
  }

  #handle(type: number, handle: (connection: Connection, message: ByteReader) => void): void {
    const handler: MessageHandler = (_reply, { arr, pos }) => {
      if (!this.#connection) return;
      handle.call(this, this.#connection, new ByteReader(arr.subarray(pos)));
      this.#notify();
    };
    this.#provider.messageHandlers[type] = handler;
  }

  readonly #onStatus = (): void => {
    this.#connection = undefined;
    if (this.#provider.wsconnected) {
      this.#refusal = undefined;
      this.#connection = {
        sent: -1,
        stored: -1,
        answered: false,
        request: undefined,
        upload: { done: 0, total: 0 },
        download: undefined,
      };
      // The first request is the hello. On a new socket it precedes the provider's sync step 1,
      // so the whole download has progress.
      this.#request();
    }
    this.#notify();
  };

  readonly #onClose = (event: unknown): void => {
    const { code = 0, reason } = (event ?? {}) as { code?: number; reason?: string };
    if (code >= 4400 && code < 4500) this.#refusal = reason;
    this.#connection = undefined;
    this.#notify();
  };

  readonly #onSync: MessageHandler = (reply, message, provider, fromSocket, type) => {
    const asksForChanges = fromSocket && message.arr[message.pos] === SYNC_STEP_1;
    this.#applyingFromRelay = fromSocket;
    try {
      this.#providerSync(reply, message, provider, fromSocket, type);
    } finally {
      this.#applyingFromRelay = false;
    }
    if (!asksForChanges || !this.#connection) return;
    // The provider is about to send `reply`, which holds all that the relay lacks.
    this.#connection.sent = this.#version;
    this.#connection.upload.total += reply.bufs.reduce((sum, it) => sum + it.length, reply.cpos);
    this.#notify();
  };

  readonly #onUpdate = (update: Uint8Array, origin: unknown): void => {
    const connection = this.#connection;
    if (origin === this.#provider) {
      // The provider does not pass another tab's update on, and that tab may never send it.
      if (!this.#applyingFromRelay) this.#changed();
      return;
    }
    if (connection) {
      if (connection.sent === this.#version) connection.sent++;
      connection.upload.total += update.length;
    }
    this.#changed();
  };

  /** Yjs holds back an update that depends on a missing one, and emits no `update` event for it. */
  readonly #onTransaction = ({ local }: Transaction): void => {
    const { pendingStructs, pendingDs } = this.#provider.doc.store;
    if (!local && !this.#applyingFromRelay && (pendingStructs || pendingDs)) this.#changed();
  };

  #changed(): void {
    this.#version++;
    queueMicrotask(() => this.#request());
    this.#notify();
  }

  /** Asks for an ack if one is needed. One request is in flight at a time, however many edits. */
  #request(): void {
    const connection = this.#connection;
    if (!connection || connection.request) return;
    if (this.delivered && this.#confirmations.length === 0) return;
    const { sent, answered, upload } = connection;
    connection.request = { id: ++lastRequestId, sent, bytes: upload.total };
    const message = new ByteWriter();
    message.count(RELAY_MESSAGE.request);
    message.count(connection.request.id);
    // A second sync step 1 before the first is answered would have the document uploaded twice.
    message.count(Number(answered && sent < this.#version));
    this.#provider.ws?.send(message.finish());
  }

  #onAck(connection: Connection, message: ByteReader): void {
    const { request, upload } = connection;
    if (message.count() !== request?.id) return;
    connection.request = undefined;
    connection.answered = true;
    connection.stored = request.sent;
    if (request.bytes === upload.total) connection.upload = { done: 0, total: 0 };
    else upload.done = Math.max(upload.done, request.bytes);
    this.#confirmations = this.#confirmations.filter(({ version, afterId, resolve }) => {
      const confirmed = afterId < request.id && version <= request.sent;
      if (confirmed) resolve();
      return !confirmed;
    });
    this.#request();
  }

  #onSending(connection: Connection, message: ByteReader): void {
    const [done, total, nextBytes] = [message.count(), message.count(), message.count()];
    connection.download = done < total ? { direction: 'in', done, total } : undefined;
    // The provider hangs up 30 s after this time, and sets it anew at each whole message.
    this.#provider.wsLastMessageReceived = Date.now() + nextBytes / MIN_BYTES_PER_MS;
  }

  #onReceived({ upload }: Connection, message: ByteReader): void {
    upload.done = Math.min(upload.done + message.count(), upload.total);
  }

  #notify(): void {
    const state = JSON.stringify([this.delivered, this.progress, this.#refusal]);
    if (state === this.#reported) return;
    this.#reported = state;
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (error) {
        // Thrown from here, it would stop the provider from sending a reply or reconnecting.
        console.error(error);
      }
    }
  }
}
