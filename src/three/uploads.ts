// `needsUpdate` uploads a texture's image again, and apps set it for as little as a new wrap mode. three.js
// tells of that only through `onUpdate`, which is the app's to set at any time. So while a texture is
// watched, that property is an accessor which wraps whatever the app gives it.

import type { Texture } from 'three/webgpu';

type Callback = Texture['onUpdate'];

/** Each renderer that draws a texture may watch it. */
const listenersOf = new WeakMap<Texture, Set<() => void>>();
/** The app's callback in each wrapper, since an app may save `onUpdate` and put it back later. */
const wrapped = new WeakMap<object, Callback>();

function unwrap(callback: Callback): Callback {
  return callback && wrapped.has(callback) ? (wrapped.get(callback) as Callback) : callback;
}

function intercept(texture: Texture): Set<() => void> {
  const listeners = new Set<() => void>();
  let current: Callback;
  // Each callback gets a wrapper of its own. With one for all, a callback that calls the former
  // `onUpdate` would call itself.
  const set = (given: Callback): void => {
    const theirs = unwrap(given);
    current = (): void => {
      for (const listener of listeners) listener();
      theirs?.call(texture, texture);
    };
    wrapped.set(current, theirs);
  };
  set(texture.onUpdate);
  Object.defineProperty(texture, 'onUpdate', { get: () => current, set, configurable: true });
  listenersOf.set(texture, listeners);
  return listeners;
}

/** Calls `listener` after each upload, before the app's `onUpdate`. Returns the way to stop. */
export function watchUploads(texture: Texture, listener: () => void): () => void {
  const listeners = listenersOf.get(texture) ?? intercept(texture);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    listenersOf.delete(texture);
    Object.defineProperty(texture, 'onUpdate', { value: unwrap(texture.onUpdate), writable: true });
  };
}
