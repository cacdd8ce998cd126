// How a decal or a dab is drawn on one triangle: the `turn` and the `reach` of its facets.

import type { FormatInfo } from '../common/formats.ts';
import { clamp } from '../common/numbers.ts';
import { FACET_REACH, FACET_TURN, NORMALS, SHRINKS } from '../common/wgsl.generated.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import { halved, halvingsFor, mapPatch } from '../plan/mapping.ts';
import { type Brush, type Paint, paintOf, toTurn, toValue } from '../plan/paint.ts';
import type { Style } from '../plan/style.ts';
import type { Projector } from './projector.ts';
import type { Ramps } from './ramps.ts';
import { turnOf } from './shading.ts';

/** Sets those fields, and returns the triangle's level: how often the source is halved across, and 16 times that down. */
export type Look = (ramps: Ramps) => number;

export type FacetPaint = Paint & { readonly brush: Brush };

/** Sets the filter's reach along one axis of the source, and returns how often that axis is halved. */
function filterAlong(ramps: Ramps, axis: number, side: number, { float }: FormatInfo): number {
  const span = ramps.span(axis);
  const halvings = span === 0 ? 0 : halvingsFor(1 / (span * side), side);
  const reach = clamp(span * halved(side, halvings), 1, 2) * 2 ** 15;
  ramps.floats[FACET_REACH + axis] = float ? reach : Math.round(reach);
  return halvings;
}

export function imageLook(
  projector: Projector,
  { cut, greenDown, linearFilter }: Style,
  format: FormatInfo,
): Look {
  return (ramps) => {
    if (greenDown)
      ramps.floats.set(toTurn(turnOf(projector, ramps, greenDown), format), FACET_TURN);
    return linearFilter
      ? filterAlong(ramps, 0, cut.width, format) + 16 * filterAlong(ramps, 1, cut.height, format)
      : 0;
  };
}

/** The paint of an image at each level that these facets have. Its map is not used: each facet has its own. */
export function imagePaints(
  facets: readonly { level: number }[],
  texels: SourceTexels,
  style: Style,
  format: FormatInfo,
): Map<number, FacetPaint> {
  const paints = new Map<number, FacetPaint>();
  const more = (style.linearFilter ? SHRINKS : 0) | (style.greenDown ? NORMALS : 0);
  for (const { level } of facets) {
    if (paints.has(level)) continue;
    const halvings = [level % 16, level >> 4] as const;
    const mapping = mapPatch(0, 0, style.cut, style.cut, {
      scaleX: 1,
      scaleY: 1,
      rotation: 0,
      halvings,
      antialias: false,
    });
    const paint = paintOf(texels, style, format, mapping, 0) as FacetPaint;
    paints.set(level, { ...paint, brush: { ...paint.brush, flags: paint.brush.flags | more } });
  }
  return paints;
}

/**
 * A ball in a cubic box, as `ball_dab` of mesh_stroke.wgsl reads it. `radius` is a share of the box's half side.
 * As on a flat surface, the antialiased rim adds a texel, and a thinner dab is one texel wide and fainter.
 */
export function ballLook(radius: number, hardness: number, format: FormatInfo): Look {
  const value = (share: number): number => toValue(share, format);
  return (ramps) => {
    // The root mean square of a texel's two sides.
    const texel = Math.sqrt(2 * (ramps.span(0) ** 2 + ramps.span(1) ** 2 + ramps.span(2) ** 2));
    const outer = Math.min(Math.max(radius, texel / 2) + texel / 2, 1);
    ramps.floats[FACET_TURN] = value(outer);
    ramps.floats[FACET_TURN + 1] = value(Math.min(texel, 1));
    ramps.floats[FACET_TURN + 2] = value(outer * (1 - hardness));
    ramps.floats[FACET_TURN + 3] = value(Math.min((2 * radius) / texel, 1));
    return 0;
  };
}
