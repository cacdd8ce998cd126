export interface Limits {
  /** Rooms on disk, and empty ones that are open. */
  readonly maxRooms: number;
  /** A room's document, as one Yjs update. */
  readonly maxRoomBytes: number;
  /** How long a room stays in memory after its last peer. */
  readonly idleSeconds: number;
}

export const MIB = 2 ** 20;

/** Why a peer is turned away. After a close code from 4400 to 4499, y-websocket does not reconnect. */
export class Refusal extends Error {
  readonly code: number;

  /** A close frame has room for a reason of 123 bytes. */
  constructor(code: number, reason: string) {
    super(reason);
    this.code = code;
  }
}

export const malformedMessage = (): Refusal =>
  new Refusal(4400, 'The relay could not read a message.');

export const roomTooLarge = ({ maxRoomBytes }: Limits): Refusal =>
  new Refusal(
    4413,
    `The room would exceed the relay's limit of ${maxRoomBytes / MIB} MiB (--max-room-mib).`,
  );

export const tooManyRooms = ({ maxRooms }: Limits): Refusal =>
  new Refusal(4429, `The relay is at its limit of ${maxRooms} rooms (--max-rooms).`);
