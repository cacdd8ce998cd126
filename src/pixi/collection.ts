import type { TextureSource } from 'pixi.js';

interface Suspension {
  /** The source's own setting, from before the first adoption. */
  readonly collected: boolean;
  /** Each renderer that draws a source may have adopted it. */
  adoptions: number;
}

const suspensions = new WeakMap<TextureSource, Suspension>();

/** Keeps PixiJS from unloading a source that it has not drawn lately. Returns the way to end that. */
export function suspendCollection(source: TextureSource): () => void {
  const suspension = suspensions.get(source) ?? {
    collected: source.autoGarbageCollect,
    adoptions: 0,
  };
  suspensions.set(source, suspension);
  suspension.adoptions++;
  source.autoGarbageCollect = false;
  return () => {
    if (--suspension.adoptions > 0) return;
    suspensions.delete(source);
    // If the app has turned it on meanwhile, it stays on.
    source.autoGarbageCollect ||= suspension.collected;
  };
}
