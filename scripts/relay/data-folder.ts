// The relay's folder: a file with the storage format's version, and a folder for each room.

import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

const FORMAT = 1;
const FORMAT_FILE = 'format.json';
const ROOM_ID = /^[0-9a-f]{64}$/;

/** A room's name is any text, so its folder is named by a hash. */
export const roomIdOf = (name: string): string => createHash('sha256').update(name).digest('hex');

/** Nothing is written until a room has something to store. */
export class DataFolder {
  readonly path: string;
  readonly #formatFile: string;

  /** Throws if the folder is of another format. */
  constructor(path: string) {
    this.path = path;
    this.#formatFile = join(path, FORMAT_FILE);
    if (existsSync(path) && readdirSync(path).includes(FORMAT_FILE)) this.#checkFormat();
  }

  roomIds(): string[] {
    return existsSync(this.path) ? readdirSync(this.path).filter((id) => ROOM_ID.test(id)) : [];
  }

  pathOf(name: string): string {
    return join(this.path, roomIdOf(name));
  }

  /** Throws if the room exists: another relay has then stored what this one has not loaded. */
  createRoom(name: string): void {
    mkdirSync(this.path, { recursive: true });
    if (!existsSync(this.#formatFile)) {
      const draft = `${this.#formatFile}.tmp`;
      writeFileSync(draft, `{ "format": ${FORMAT} }\n`, { flush: true });
      renameSync(draft, this.#formatFile);
    }
    mkdirSync(this.pathOf(name));
  }

  #checkFormat(): void {
    let format: unknown;
    try {
      ({ format } = JSON.parse(readFileSync(this.#formatFile, 'utf8')));
    } catch (error) {
      throw new Error(`${this.#formatFile} cannot be read: ${(error as Error).message}`);
    }
    if (format === FORMAT) return;
    throw new Error(
      `${this.path} has storage format ${format}, and this relay reads format ${FORMAT}. Use a newer relay, or another --data folder.`,
    );
  }
}
