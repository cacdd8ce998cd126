// The code of each file type but PNG is loaded when a file of that type is first met.

import { PatchError } from '../common/errors.ts';

export function codecMissing(kind: string, cause: unknown, remedy: string): PatchError {
  const message = `Could not load the code for ${kind} files (${cause}). ${remedy}`;
  return new PatchError('load-failed', message, { cause });
}

export const importCodec = <Codec>(kind: string, load: () => Promise<Codec>): Promise<Codec> =>
  load().catch((cause) => {
    throw codecMissing(kind, cause, 'Check the connection, and reload the page.');
  });
