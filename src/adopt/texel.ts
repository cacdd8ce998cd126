import { finite, refuse } from '../check/values.ts';
import { modulo } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import type { MirrorTarget } from './texture-mirror.ts';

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

/** The texel of a surface of this size that shows at a hit. */
export function texelUnder(
  { image, upsideDown }: MirrorTarget,
  { width, height }: Size,
  hit: unknown,
): TexelPosition | undefined {
  if (hit === undefined || hit === null) return undefined;
  if (typeof hit !== 'object') refuse('hit', hit, "the engine's hit, or a UV as { x, y }");
  const sample = image.sample(hit);
  if (!sample || !Number.isFinite(sample.u + sample.v)) return undefined;
  const x = address(sample.u, width, sample.wrapU);
  const y = address(sample.v, height, sample.wrapV);
  return { x, y: sample.flipped === upsideDown ? y : height - 1 - y };
}
