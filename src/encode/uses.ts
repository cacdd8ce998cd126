import type { Resource } from '../gpu/grants.ts';
import type { Op } from '../plan/ops.ts';
import type { Plane } from '../plan/regions.ts';

const texturesOf = (...planes: (Plane | undefined)[]): Resource[] =>
  planes.flatMap((plane) => plane?.texture ?? []);

/** The memory that an op reads or writes, besides upload and scratch space. */
export function usesOf(op: Op): Resource[] {
  switch (op.kind) {
    case 'patches':
      return op.count === 0 ? [] : texturesOf(op.target, ...op.sources);
    case 'strips':
      return texturesOf(op.target, ...op.passes.flatMap(({ sources }) => sources));
    case 'save-tiles':
      return texturesOf(op.surface, ...op.jobs.keys());
    case 'mip':
      return texturesOf(op.level, ...op.parents);
    case 'mip-chain':
      return texturesOf(op.parent);
    case 'export':
      return [op.from.plane.texture, op.texture];
    case 'import':
      return [op.texture, op.to.plane.texture];
    case 'read':
      return [op.buffer, ...op.pieces.map(({ from }) => from.plane.texture)];
  }
}

/** Moves nothing, but makes the encoder's work fall if the resource was refused. */
export function touch(encoder: GPUCommandEncoder, resource: Resource): void {
  if ('size' in resource) encoder.clearBuffer(resource, 0, 0);
  else encoder.copyTextureToTexture({ texture: resource }, { texture: resource }, [0, 0, 0]);
}
