// The twin of src/paint/placing.ts, and of the dabs in stroke.wgsl: what a dab has for each texel.

import type { Rect, Size } from '../common/rect.ts';
import type { TipOptions } from '../paint/options.ts';
import type { Dab } from './dabs.ts';
import { channelsOf, type Image } from './image.ts';
import { ratio, times } from './modes.ts';
import { axis, place } from './placement.ts';
import { arithmeticOf } from './values.ts';

export interface Footprint {
  /** Holds all its texels, before wrapping and clipping. */
  readonly box: Rect;
  /** The texel that holds its centre. */
  readonly centre: readonly number[];
  /** From its centre to that of the dab before, in whole texels. */
  readonly back: readonly number[];
  /** As wide values: its strength, and the share of the texel that lies within its outline. */
  at(x: number, y: number): readonly [strength: number, inside: number] | undefined;
}

type Shape = Omit<Footprint, 'back' | 'centre'>;

/** A smoothstep over the soft edge of a round dab, at this depth within its outline. */
export function falloff(
  math: ReturnType<typeof arithmeticOf>,
  depth: number,
  soft: number,
): number {
  const t = ratio(math, depth, soft);
  const squared = times(math, t, t);
  return Math.min(squared + 2 * times(math, squared, math.one - t), math.one);
}

function roundTip(surface: Image, centre: number[], sizes: number[], hardness: number): Shape {
  const math = arithmeticOf(surface.format);
  const { one, fraction } = math;
  const sides = sizes.map((it) => Math.max(it, 1) + 1);
  // The centre is found from the corner, as for any patch.
  const middles = centre.map((it, i) => it - sides[i] / 2 + sides[i] / 2);
  const anchors = middles.map(Math.floor);
  const axes = sides.map((side, i) =>
    axis(0.5 + (1 / side) * (anchors[i] + 0.5 - middles[i]), 1 / side, 0),
  );
  const [rim, soft] = [fraction(2 / Math.min(...sides)), fraction(1 - hardness)];
  const peak = fraction(Math.min(...sizes, 1));
  const [reachX, reachY] = sides.map((it) => Math.ceil(it / 2) + 1);
  return {
    box: {
      x: anchors[0] - reachX,
      y: anchors[1] - reachY,
      width: 2 * reachX + 1,
      height: 2 * reachY + 1,
    },
    at(x, y) {
      const places = [x, y].map((it, i) => Math.floor(axes[i](it - anchors[i], 0)));
      if (places.some((it) => it < 0 || it >= 65536)) return undefined;
      const [u, v] = places.map(
        (it) => Math.min(2 * Math.abs(it - 32768), 65535) / (one === 1 ? 65536 : 1),
      );
      const depth = one - math.root(Math.min(times(math, u, u) + times(math, v, v), one));
      if (depth <= 0) return undefined;
      return [falloff(math, depth, soft), times(math, ratio(math, depth, rim), peak)];
    },
  };
}

function imageTip(
  surface: Image,
  tip: Image,
  [x, y]: number[],
  scale: [number, number],
  rotation: number,
): Shape {
  const math = arithmeticOf(surface.format);
  const as = channelsOf(tip.format).length === 1 ? 'coverage' : undefined;
  const options = { x, y, scale, rotation, as, origin: 'center', antialias: true } as const;
  const { box, texelAt } = place(tip, options, surface.format, false);
  return {
    box,
    at(column, row) {
      const [texel, share = 0] = texelAt(column, row) ?? [];
      const inside = math.one === 1 ? share / 65536 : Math.min(share, math.one);
      return texel && [Math.min(Math.max(math.widen(texel, false)[3], 0), math.one), inside];
    },
  };
}

/** A dab and its symmetric copies on a surface. The dab is in texels of a surface of the size `base`. */
export function footprintsOf(
  surface: Image,
  base: Size,
  dab: Dab,
  options: TipOptions,
): Footprint[] {
  const { hardness = 1, wrap, symmetry = {} } = options;
  const tip = options.tip as Image | undefined;
  const { mirror, count = 1, x: centreX = base.width / 2, y: centreY = base.height / 2 } = symmetry;
  const stretch = [surface.width / base.width, surface.height / base.height];
  const flips = [[1, 1]];
  if (mirror?.includes('x')) flips.push([-1, 1]);
  if (mirror?.includes('y')) flips.push([1, -1]);
  if (mirror === 'xy') flips.push([-1, -1]);

  // An even count has the half turn already, which is the same as mirroring both ways.
  return flips.slice(0, count % 2 === 0 ? 2 : 4).flatMap(([flipX, flipY]) =>
    Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count;
      const moved = (x: number, y: number): number[] => {
        const [dx, dy] = [(x - centreX) * flipX, (y - centreY) * flipY];
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        return [
          (centreX + cos * dx - sin * dy) * stretch[0],
          (centreY + sin * dx + cos * dy) * stretch[1],
        ];
      };
      const [at, last] = [moved(dab.x, dab.y), moved(dab.lastX, dab.lastY)];
      const back = at.map((it, along) => Math.floor(last[along]) - Math.floor(it));
      const centre = wrap ? [at[0] % surface.width, at[1] % surface.height] : at;
      if (!tip)
        return {
          back,
          centre: at.map(Math.floor),
          ...roundTip(
            surface,
            centre,
            stretch.map((it) => dab.size * it),
            hardness,
          ),
        };

      const turned = dab.rotation * flipX * flipY + angle;
      const [across, down] = [Math.cos(turned) * stretch[0], Math.sin(turned) * stretch[1]];
      const [scale, length] = [
        dab.size / Math.max(tip.width, tip.height),
        Math.hypot(across, down),
      ];
      const scales: [number, number] = [
        scale * length * flipX,
        ((scale * stretch[0] * stretch[1]) / length) * flipY,
      ];
      return {
        back,
        centre: at.map(Math.floor),
        ...imageTip(surface, tip, centre, scales, Math.atan2(down, across) || 2 * Math.PI),
      };
    }),
  );
}
