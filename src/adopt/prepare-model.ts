// Does ahead what a model's first decal would have to wait for.

import { stateOf } from '../api/editable.ts';
import type { Patcher } from '../api/patcher.ts';
import { pacer } from '../image/pace.ts';
import { meshKernels } from '../mesh/prepare.ts';
import { shapesOf } from './mesh-cache.ts';
import { type Model, ownLayoutOf, rangesOf } from './ranges.ts';

async function prepareMeshes<Mesh, Material, Texture>(
  model: Model<Mesh, Material, Texture>,
): Promise<void> {
  const pause = pacer(undefined);
  for (const shape of shapesOf(model.engine, false).values()) {
    for (const range of [...model.maps].flatMap((map) => rangesOf(model, shape, map))) {
      await pause();
      ownLayoutOf(range);
    }
  }
}

export async function prepareModel<Mesh, Material, Texture>(
  model: Model<Mesh, Material, Texture>,
  patcher: Patcher,
): Promise<void> {
  const surfaces = [...model.surfaces.values()];
  for (const surface of surfaces) stateOf(surface).checkWritable();
  const blends = model.maps.has('normal') ? (['over', 'normal-map'] as const) : (['over'] as const);
  const uses = [...new Set(surfaces.map((it) => it.format))].flatMap((format) =>
    blends.map((blend) => ({ format, blend, kernels: meshKernels })),
  );
  await Promise.all([patcher.prepare(uses), prepareMeshes(model)]);
}
