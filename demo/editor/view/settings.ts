// How the document is shown. None of it changes a texel.

import { signal } from '@preact/signals';
import type { MapName } from '../document/maps.ts';
import type { Channel } from '../tools/settings.ts';

/** Of a model: the lit material, whose colour map the flat view shows, or one map alone in both views. */
export const shownMap = signal<MapName | 'material'>('material');
/** One channel as grey, or the colour over a checkerboard. */
export const shownChannel = signal<Channel | 'all'>('all');
/** Whether lines part the texels, once they are large enough. */
export const showGrid = signal(true);
export const showUvs = signal(false);
/** Stops, for HDR textures. */
export const exposure = signal(0);
export const showModel = signal(false);
/** It can be turned off only while the 3D view shows. */
export const showFlat = signal(true);

/** What the 3D view shows while no model is open. */
export type Shape = 'cube' | 'sphere' | 'cylinder';
export const shape = signal<Shape>('cube');
