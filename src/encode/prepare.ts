// Which kernels to compile ahead of time.

import { BLENDS } from '../common/blends.ts';
import { binAllocate, binCount, binList, binMark, idle } from '../common/wgsl.generated.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Region } from '../memory/handles.ts';
import { copyOf, paintOf } from '../plan/paint.ts';
import { placeOnce } from '../plan/place.ts';
import type { PlannedUse } from '../plan/style.ts';
import type { Tuning } from '../plan/tuning.ts';
import { MIXED_NEEDS, needsOf } from '../plan/variants.ts';
import {
  chainKernel,
  mipKernel,
  packKernel,
  patchKernel,
  saveKernel,
  stripKernel,
} from './kernels.ts';

/** Planning asks only whether a patch has a source. */
const ANY_SOURCE = {} as Region;

/**
 * The kernels of a use, and those that any surface of its format may need. With their fallbacks, they
 * can draw any batch that mixes prepared uses.
 */
export function kernelsFor(tuning: Tuning, use: PlannedUse): Variant[] {
  const { format, style, strips, kernels } = use;
  const { storage } = format;
  const copy = copyOf(ANY_SOURCE);
  // A patch whose options happen to change nothing is drawn as a plain one.
  const plain = { ...copy, blend: style.blend.exact ? style.blend : BLENDS.over };
  const needs = [MIXED_NEEDS, needsOf(copy), needsOf(plain)];
  // The linear filter takes another kernel between texels.
  placeOnce({ ...style, wrap: false }, [0, 0, 0.5, 0], style.cut, (_, mapping) =>
    needs.push(needsOf(paintOf({ part: () => ANY_SOURCE }, style, format, mapping, 0))),
  );
  const variants: Variant[] = [
    ...needs.map((it) => patchKernel(tuning, storage, it, false, style.blend.definition)),
    ...((kernels?.(use, tuning) ?? []) as Variant[]),
    // The filter shrinks a source in the source's own format, which may have 8 bits.
    ...(style.linearFilter ? needs.map((it) => patchKernel(tuning, 'rgba8unorm', it, false)) : []),
    ...(strips ? [stripKernel(tuning, storage, false)] : []),
    ...(tuning.chainBlocks > 0 ? [chainKernel(storage)] : []),
    ...[binMark, binCount, binAllocate, binList, idle].map((kernel) => ({ kernel })),
    packKernel,
    // An 8-bit texture is copied to the atlas, whatever the surface's format.
    patchKernel(tuning, 'rgba8unorm', needsOf(copy), false),
    saveKernel(tuning, storage),
    mipKernel(storage, false),
  ];
  return variants.flatMap((variant) => [variant, variant.fallback ?? variant]);
}
