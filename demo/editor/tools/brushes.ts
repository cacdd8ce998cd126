// The tools that make strokes.

import { signal } from '@preact/signals';
import type { PaintOptions } from 'texpatch/paint';
import { CODINGS } from '../common/colour.ts';
import type { Point } from '../common/geometry.ts';
import { hint } from '../feedback/notices.ts';
import { subtract, type Vec3 } from '../model/vector.ts';
import { grainOf } from './grain.ts';
import { pickerTool } from './picker.ts';
import { brushBlend, linearLight, paint, retouch, tips } from './settings.ts';
import { strokeFrom } from './strokes.ts';
import { type Target, texelFor } from './targets.ts';
import type { Place, Tool } from './tool.ts';

export const brushTool: Tool = (work, at, held) => {
  if (held.altKey) return pickerTool(work, at, held);
  return strokeFrom(work, at, held, tips.brush, (target) => {
    const color = texelFor(target);
    if (target.map === 'normal' && paint.relief.value > 0)
      return { mode: 'clone', source: grainOf(target.surface, paint.relief.value) };
    if (target.map !== 'color') return { color };
    const linear = linearLight.value && target.depth !== 'HDR';
    return { color, blend: brushBlend.value, space: linear ? 'linear' : undefined };
  });
};

/** A hole in the background would not show where a model ignores alpha, so there it paints the original back. */
function erasing({ material, map, channels }: Target): PaintOptions | undefined {
  if (map === 'mask') return { color: [0, 0, 0, 255] };
  const { shell, layer, background } = material;
  const showsHoles = !shell || (map === 'color' && shell.set.alphaMode !== 'OPAQUE');
  if (layer.value === background && !showsHoles) return { mode: 'original' };
  if (channels === undefined || channels.includes('a')) return { mode: 'erase' };
  hint('Alpha is locked', 'Unlock it under Channels to use this tool.');
  return undefined;
}

export const eraserTool: Tool = (work, at, held) =>
  strokeFrom(work, at, held, tips.eraser, erasing);

/** Where the clone tool copies from: a place, and from the first stroke on, its offset from the tip. */
export const cloneSource = signal<
  { at: Place; offset?: Point; vector?: Vec3 | undefined } | undefined
>(undefined);

export const cloneTool: Tool = (work, at, held) => {
  const source = cloneSource.value;
  if (held.altKey || !source || source.at.hit?.material !== at.hit?.material) {
    cloneSource.value = { at };
    hint('Source set', 'Now paint where it should go.');
    return undefined;
  }
  const apart = (axis: keyof Point): number => Math.floor(source.at[axis]) - Math.floor(at[axis]);
  const { offset = { x: apart('x'), y: apart('y') } } = source;
  const vector =
    source.vector ?? (at.hit && source.at.hit && subtract(source.at.hit.position, at.hit.position));
  cloneSource.value = { ...source, offset, vector };
  let scale: number | undefined;
  return strokeFrom(work, at, held, tips.clone, ({ material, map, surface }) => {
    // An offset is in texels of the stroke's first surface.
    scale ??= surface.width / work.surface.width;
    // On a layer above the background it copies what all the layers show.
    const merged = map !== 'mask' && material.layer.value !== material.background;
    return {
      mode: 'clone',
      offset: vector ?? { x: offset.x * scale, y: offset.y * scale },
      source: merged ? material.output(map) : undefined,
    };
  });
};

export const retouchTool: Tool = (work, at, held) => {
  const mode = retouch.mode.value;
  if (mode === 'smudge' && at.hit) {
    hint('Smudge works in the flat view', 'On the model, use Blur.');
    return undefined;
  }
  const hasHeight = mode === 'raise' || mode === 'lower' || (mode === 'flatten' && at.hit);
  return strokeFrom(work, at, held, tips.retouch, ({ depth }) => {
    const height = retouch.height.value * CODINGS[depth].full;
    return {
      mode,
      height: hasHeight ? (depth === '8-bit' ? Math.round(height) : height) : undefined,
    };
  });
};
