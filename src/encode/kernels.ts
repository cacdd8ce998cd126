// The variant of each kernel that a piece of work takes. Encoding and `prepare` both ask here.

import { BLENDS } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import type { Piece } from '../common/piece.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Shape, Tuning } from '../plan/tuning.ts';
import {
  generalised,
  type Needs,
  overridesFor,
  readsTarget,
  usesBrushes,
} from '../plan/variants.ts';

function shaped<Kernel extends Piece>(variant: Variant<Kernel>, shape: Shape): Variant<Kernel> {
  const [GROUP_WIDTH, GROUP_HEIGHT, ROWS] = shape;
  return {
    ...variant,
    block: [GROUP_WIDTH, GROUP_HEIGHT * ROWS],
    overrides: { GROUP_WIDTH, GROUP_HEIGHT, ROWS, ...variant.overrides },
  };
}

export type PatchKernel = typeof wgsl.replace | typeof wgsl.apply | typeof wgsl.blend;

export function patchKernel(
  tuning: Tuning,
  format: StorageFormat,
  needs: Needs,
  severalSources: boolean,
  stopEarly: boolean,
): Variant<PatchKernel> {
  const wide = usesBrushes(needs);
  const variantFor = (
    wanted: Needs,
    SEVERAL_SOURCES: boolean,
    STOP_EARLY: boolean,
  ): Variant<PatchKernel> => {
    const { BLEND, FLAGS } = overridesFor(wanted);
    if (!readsTarget(needs)) {
      if (BLEND === BLENDS.replace.id && !SEVERAL_SOURCES) {
        return shaped({ kernel: wgsl.replace, format }, tuning.replaceShape);
      }
      const overrides = { BLEND, SEVERAL_SOURCES, FLAGS };
      return shaped({ kernel: wgsl.apply, format, overrides }, tuning.applyShape);
    }
    const OPAQUE_PATH = !wide && tuning.opaquePath && BLEND === BLENDS.over.id;
    const overrides = { BLEND, SEVERAL_SOURCES, FLAGS, STOP_EARLY, OPAQUE_PATH };
    const piece = wide ? wgsl.paintBrush : wgsl.paintPlain;
    const shape = wide ? tuning.brushShape : tuning.blendShape;
    return shaped({ kernel: wgsl.blend, format, wide, piece, overrides }, shape);
  };
  return {
    ...variantFor(stopEarly ? generalised(needs) : needs, severalSources, stopEarly),
    fallback: variantFor(generalised(needs), true, false),
  };
}

export const saveKernel = (tuning: Tuning, format: StorageFormat): Variant<typeof wgsl.save> =>
  shaped({ kernel: wgsl.save, format }, tuning.saveShape);

/** A kernel of sources.wgsl. The one for several sources can stand in for the one for one. */
function withSources<Kernel extends Piece>(
  variant: Variant<Kernel>,
  several: boolean,
): Variant<Kernel> {
  const variantFor = (SEVERAL_SOURCES: boolean): Variant<Kernel> => ({
    ...variant,
    overrides: { ...variant.overrides, SEVERAL_SOURCES },
  });
  return { ...variantFor(several), fallback: variantFor(true) };
}

export const stripKernel = (
  tuning: Tuning,
  format: StorageFormat,
  severalSources: boolean,
): Variant<typeof wgsl.strips> =>
  withSources(shaped({ kernel: wgsl.strips, format }, tuning.stripShape), severalSources);

export const mipKernel = (
  format: StorageFormat,
  severalSources: boolean,
): Variant<typeof wgsl.mip> =>
  withSources({ kernel: wgsl.mip, format, wide: true }, severalSources);

export const chainKernel = (format: StorageFormat): Variant<typeof wgsl.mipChain> => ({
  kernel: wgsl.mipChain,
  format,
  wide: true,
});

export const copyKernel = (format: StorageFormat): Variant<typeof wgsl.copy> => ({
  kernel: wgsl.copy,
  format,
});
