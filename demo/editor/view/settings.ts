// How the texture is shown. None of it changes a texel.

import { signal } from '@preact/signals';
import type { Channel } from '../tools/settings.ts';

/** One channel as grey, or the colour over a checkerboard. */
export const shownChannel = signal<Channel | 'all'>('all');
/** Whether lines part the texels, once they are large enough. */
export const showGrid = signal(true);
/** Stops, for HDR textures. */
export const exposure = signal(0);
export const showModel = signal(false);

/** What the 3D view shows while no model is open. */
export type Shape = 'cube' | 'sphere' | 'cylinder';
export const shape = signal<Shape>('cube');
