// The ways in which an engine's texture cannot be adopted, worded alike for every engine.

import { PatchError } from '../common/errors.ts';

export function unsupported(label: string, fault: string): never {
  const message = `The texture "${label}" ${fault}. Use a 2D texture of a PNG, JPEG or WebP image, a canvas or plain data.`;
  throw new PatchError('unsupported-texture', message);
}

export function failedToLoad(label: string, cause: unknown): never {
  const message = `The image of the texture "${label}" failed to load. Check its URL.`;
  throw new PatchError('load-failed', message, { cause });
}

export function lacksImage(label: string, remedy: string): never {
  throw new PatchError('wrong-state', `The texture "${label}" has no image. ${remedy}.`);
}

/** Refuses a mesh that is drawn as instances, if there is one. `what` names it and its kind. */
export function refuseInstances(what: string | undefined): void {
  if (what === undefined) return;
  const message = `${what}, so all its instances would show the decal of one. Draw the one that is hit as a mesh of its own, and adopt that with copy.`;
  throw new PatchError('invalid-argument', message);
}
