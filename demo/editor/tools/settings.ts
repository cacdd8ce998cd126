// What the panels set and the tools read.

import { computed, signal } from '@preact/signals';
import type { Blend } from 'texpatch';
import type { Rgb } from '../common/colour.ts';

export type ToolName = 'stamp' | 'brush' | 'eraser' | 'clone' | 'picker' | 'restore' | 'pan';

export const toolName = signal<ToolName>('stamp');
export const colour = signal<Rgb>([0.9, 0.28, 0.16]);

/** Whether the texture repeats: the view shows it tiled, and the tools carry on across its edges. */
export const tiled = signal(false);

export const CHANNELS = ['r', 'g', 'b', 'a'] as const;
export type Channel = (typeof CHANNELS)[number];

export const locks = { r: signal(false), g: signal(false), b: signal(false), a: signal(false) };
/** The channels that tools may write, as the library names them. */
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
  /** Whether each stamp first returns the whole texture to its original. */
  clean: signal(false),
};

export const STAMP_SCALES = { min: 0.02, max: 16 };
export const BRUSH_SIZES = { min: 1, max: 2048 };

/** The brush, the eraser and the clone tool each remember their own. */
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
}

export const tips: Partial<Record<ToolName, Tip>> & Record<'brush' | 'eraser' | 'clone', Tip> = {
  brush: new Tip(),
  eraser: new Tip(),
  clone: new Tip(),
};

export const brushBlend = signal<Blend>('over');
