// The variant of each kernel that a piece of work takes. Encoding and `prepare` both ask here.

import { BLENDS, type Definition } from '../common/blends.ts';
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
  const [width, height, rows] = shape;
  return {
    ...variant,
    block: [width, height * rows],
    overrides: {
      [wgsl.GROUP_WIDTH]: width,
      [wgsl.GROUP_HEIGHT]: height,
      [wgsl.ROWS]: rows,
      ...variant.overrides,
    },
  };
}

export type PatchKernel = typeof wgsl.replace | typeof wgsl.apply | typeof wgsl.blend;

export function patchKernel(
  tuning: Tuning,
  format: StorageFormat,
  needs: Needs,
  severalSources: boolean,
  definition?: Definition,
): Variant<PatchKernel> {
  const wide = usesBrushes(needs);
  const variantFor = (wanted: Needs, several: boolean): Variant<PatchKernel> => {
    const [blend, flags] = overridesFor(wanted);
    const style = { [wgsl.BLEND]: blend, [wgsl.SEVERAL_SOURCES]: several, [wgsl.FLAGS]: flags };
    if (!readsTarget(needs)) {
      return blend === BLENDS.replace.id && !several
        ? shaped({ kernel: wgsl.replace, format }, tuning.replaceShape)
        : shaped({ kernel: wgsl.apply, format, overrides: style }, tuning.applyShape);
    }
    const overrides = {
      ...style,
      [wgsl.OPAQUE_PATH]: !wide && tuning.opaquePath && blend === BLENDS.over.id,
    };
    const piece = wide ? wgsl.paintBrush : wgsl.paintPlain;
    const shape = wide ? tuning.brushShape : tuning.blendShape;
    return shaped({ kernel: wgsl.blend, format, wide, piece, definition, overrides }, shape);
  };
  return {
    ...variantFor(needs, severalSources),
    fallback: variantFor(generalised(needs), true),
  };
}

export const saveKernel = (tuning: Tuning, format: StorageFormat): Variant<typeof wgsl.save> =>
  shaped({ kernel: wgsl.save, format }, tuning.saveShape);

/** A kernel of sources.wgsl. The one for several sources can stand in for the one for one. */
function withSources<Kernel extends Piece>(
  variant: Variant<Kernel>,
  several: boolean,
): Variant<Kernel> {
  const variantFor = (value: boolean): Variant<Kernel> => ({
    ...variant,
    overrides: { ...variant.overrides, [wgsl.SEVERAL_SOURCES]: value },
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

export const packKernel: Variant<typeof wgsl.pack> = {
  kernel: wgsl.pack,
  block: [wgsl.PACK_WIDTH, wgsl.PACK_HEIGHT],
};
