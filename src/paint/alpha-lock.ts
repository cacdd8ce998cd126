// Locked alpha, which texpatch/layers sets on a layer's surfaces and every way of painting obeys.

import type { SurfaceState } from '../edit/surface-state.ts';

export const alphaLocked = new WeakSet<SurfaceState>();

/** The options of a patch, changed so that it keeps a locked alpha. What is malformed is left for the checks. */
export function withAlphaLock<Options>(target: SurfaceState, options: Options): Options {
  if (!alphaLocked.has(target) || typeof (options ?? {}) !== 'object') return options;
  const { blend, channels = 'rgb' } = (options ?? {}) as Record<string, unknown>;
  if (typeof channels !== 'string') return options;
  const kept = channels === 'a' ? { opacity: 0 } : { channels: channels.replace('a', '') };
  // `over` would give a translucent texel more of the colour than the paint's alpha says.
  return { ...options, ...kept, ...(blend === 'over' && { blend: 'atop' }) };
}
