// Surfaces that are one texture: the patcher's own, or the caller's.

import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import { SurfaceState } from '../edit/surface-state.ts';
import { isWorkable } from '../gpu/usage.ts';
import { subresourceOf, type TextureHandle, textureHandle } from '../memory/handles.ts';
import { PageTable } from '../plan/page-table.ts';
import type { Runtime } from './runtime.ts';

interface Claim {
  readonly device: GPUDevice;
  readonly layer: number;
  readonly surface: SurfaceState;
}

const byTexture = new WeakMap<GPUTexture, Claim[]>();

const liveOn = (texture: GPUTexture): Claim[] =>
  byTexture.get(texture)?.filter(({ surface }) => !surface.destroyed) ?? [];

/** A texture that kernels cannot work on becomes the output of one that they can. */
export function surfaceOn(
  runtime: Runtime,
  handle: TextureHandle,
  format: FormatInfo,
  label: string,
): SurfaceState {
  const { allocations, device } = runtime;
  const texture = allocations.get(handle);
  const output = isWorkable(device, texture, format) ? undefined : handle;
  const work = output
    ? textureHandle(`${label} (storage)`, format.storage, handle, handle.levels)
    : handle;
  // Asked for now, so that `settled` hears if it does not fit.
  allocations.get(work);
  const levels = Array.from({ length: handle.levels }, (_, i) =>
    PageTable.of(subresourceOf(work, i), output),
  );
  const surface = new SurfaceState(runtime, format, label, levels);
  surface.bases.push(handle, work);
  byTexture.set(texture, [...liveOn(texture), { device, layer: handle.layer, surface }]);
  return surface;
}

/** The runtime's surface on a texture, if it has one. WebGPU does not tell a texture's device, but a surface does. */
export function surfaceOfTexture(
  runtime: Runtime,
  texture: GPUTexture,
  layer = 0,
): SurfaceState | undefined {
  const live = liveOn(texture);
  if (live.some(({ device }) => device !== runtime.device)) {
    const message = `The texture "${texture.label}" belongs to another GPUDevice. Pass its texels, from read().`;
    throw new PatchError('wrong-owner', message);
  }
  return live.find((it) => it.surface.recorder === runtime && it.layer === layer)?.surface;
}
