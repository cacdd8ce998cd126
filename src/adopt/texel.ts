import type { Surface } from '../api/surface.ts';
import { finite } from '../check/values.ts';
import { modulo } from '../common/numbers.ts';
import { Adoption } from './adoption.ts';

/** A texel of a surface, by its column and its row from the top. */
export interface TexelPosition {
  readonly x: number;
  readonly y: number;
}

/** Texture coordinates as a mesh has them, before the texture's transform. */
export interface Uv {
  readonly x: number;
  readonly y: number;
}

export const checkUv = (uv: unknown): Uv => ({
  x: finite('hit.x', (uv as Partial<Uv>).x),
  y: finite('hit.y', (uv as Partial<Uv>).y),
});

/** The texel that a nearest sampler takes along one axis. */
function address(coordinate: number, size: number, mode: GPUAddressMode): number {
  const texel = Math.floor(coordinate * size);
  if (mode === 'repeat') return modulo(texel, size);
  if (mode === 'clamp-to-edge') return Math.min(Math.max(texel, 0), size - 1);
  const place = modulo(texel, 2 * size);
  return Math.min(place, 2 * size - 1 - place);
}

export function texelUnder(surface: Surface, hit: unknown): TexelPosition | undefined {
  const { host, upsideDown } = Adoption.of(surface);
  const sample = hit === undefined || hit === null ? undefined : host.sample(hit);
  if (!sample) return undefined;
  const x = address(sample.u, surface.width, sample.wrapU);
  const y = address(sample.v, surface.height, sample.wrapV);
  return { x, y: sample.flipped === upsideDown ? y : surface.height - 1 - y };
}
