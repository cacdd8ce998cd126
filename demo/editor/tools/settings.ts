// What the panels set and the tools read.

import { computed, signal } from '@preact/signals';
import type { Blend } from 'texpatch';
import type { Rgb } from '../common/colour.ts';
import type { Decal } from './decals.ts';

export type ToolName =
  | 'stamp'
  | 'brush'
  | 'eraser'
  | 'clone'
  | 'retouch'
  | 'fill'
  | 'filter'
  | 'select'
  | 'picker'
  | 'restore'
  | 'pan';

export const toolName = signal<ToolName>('stamp');
export const colour = signal<Rgb>([0.9, 0.28, 0.16]);

/** The rest of the material that tools lay on a model. */
export const paint = {
  roughness: signal(0.5),
  metalness: signal(1),
  /** How steep the bumps are: a brush's grain, or a stamp's embossing. */
  relief: signal(0.5),
  emission: signal<Rgb>([1, 0.6, 0.2]),
};

/** Which of a model's maps they write. */
export const writes = {
  color: signal(true),
  roughness: signal(false),
  metalness: signal(false),
  normal: signal(false),
  emissive: signal(false),
};

export const symmetry = {
  /** In the flat view, `z` mirrors nothing. */
  mirror: signal<'none' | 'x' | 'y' | 'z'>('none'),
  /** Copies round the texture's centre, or round the model's vertical axis. */
  count: signal(1),
};

/** Whether the texture repeats: the view shows it tiled, and the tools carry on across its edges. */
export const tiled = signal(false);

export const CHANNELS = ['r', 'g', 'b', 'a'] as const;
export type Channel = (typeof CHANNELS)[number];

export const locks = { r: signal(false), g: signal(false), b: signal(false), a: signal(false) };
/** The channels of the colour map that tools may write, as the library names them. */
export const unlocked = computed(() => CHANNELS.filter((it) => !locks[it].value).join(''));

export const stamp = {
  blend: signal<Blend>('over'),
  threshold: signal(128),
  opacity: signal(1),
  scale: signal(1),
  /** Degrees, clockwise. */
  rotation: signal(0),
  mirrored: signal(false),
  /** Whether a scaled or turned stamp is filtered. */
  smooth: signal(true),
  /** Whether it is multiplied by the colour. */
  tinted: signal(false),
  /** Whether a click leaves it to be moved, scaled and turned before it lands. */
  handles: signal(false),
  /** Whether each stamp first returns the layer to its original. */
  clean: signal(false),
};

export const STAMP_SCALES = { min: 0.02, max: 16 };
export const BRUSH_SIZES = { min: 1, max: 2048 };

/** Each tool that makes strokes remembers its own. */
export class Tip {
  /** Texels across. */
  readonly size = signal(48);
  /** The part of the radius that is solid. */
  readonly hardness = signal(0.6);
  /** Between dabs, as a part of the size. */
  readonly spacing = signal(0.12);
  /** What one dab lays down. */
  readonly flow = signal(1);
  /** What a stroke can reach, however often it crosses itself. */
  readonly opacity = signal(1);
  readonly pressureSize = signal(true);
  readonly pressureFlow = signal(false);
  /** In place of the round tip. */
  readonly image = signal<Decal | undefined>(undefined);
  /** Degrees, clockwise. */
  readonly rotation = signal(0);
  readonly followPath = signal(false);
  /** The length in texels of the string on which the brush trails the pointer. */
  readonly stabilizer = signal(0);
  /** Each from 0 to 1. */
  readonly jitter = { position: signal(0), size: signal(0), flow: signal(0), rotation: signal(0) };
}

type Tipped = 'brush' | 'eraser' | 'clone' | 'retouch' | 'restore';

export const tips: Partial<Record<ToolName, Tip>> & Record<Tipped, Tip> = {
  brush: new Tip(),
  eraser: new Tip(),
  clone: new Tip(),
  retouch: new Tip(),
  restore: new Tip(),
};

export const brushBlend = signal<Blend>('over');
/** Whether the brush mixes colours as light does, and not as their stored values. */
export const linearLight = signal(false);
export const fillOpacity = signal(1);

export const retouch = {
  mode: signal<'blur' | 'smudge' | 'raise' | 'lower' | 'flatten'>('blur'),
  /** From 0 to 1: by how much to raise or lower, or on a model the level to flatten to. */
  height: signal(0.1),
};

export const selectShape = signal<'rectangle' | 'lasso' | 'island'>('rectangle');
