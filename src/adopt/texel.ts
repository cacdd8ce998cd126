import type { Optional } from '../api/options.ts';
import { fields, finite, keys, noMoreOptions, refuse, text, unlessIndex } from '../check/values.ts';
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

export type TexelOptions = Optional<{
  /** The material's property whose UV set and transform apply. By default, that of the latest `adopt`. */
  slot: string;
}>;

const OPTIONS = keys('slot');

/** The slot in what follows the hit in a call of `texelAt`. */
export function checkSlot(options: unknown, surplus: readonly unknown[]): string | undefined {
  noMoreOptions('texelAt', surplus);
  const { slot } = fields('options', unlessIndex(options, surplus), OPTIONS);
  return slot === undefined ? undefined : text('slot', slot);
}

export function checkUv(uv: unknown, slot?: string): Uv {
  const { x, y } = uv as Partial<Uv>;
  const checked = { x: finite('hit.x', x), y: finite('hit.y', y) };
  if (slot === undefined) return checked;
  return refuse('slot', slot, "it only with the engine's hit", 'A bare UV names no material.');
}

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
  slot?: string,
): TexelPosition | undefined {
  if (hit === undefined || hit === null) return undefined;
  if (typeof hit !== 'object') refuse('hit', hit, "the engine's hit, or a UV as { x, y }");
  const sample = image.sample(hit, slot);
  if (!sample || !Number.isFinite(sample.u + sample.v)) return undefined;
  const x = address(sample.u, width, sample.wrapU);
  const y = address(sample.v, height, sample.wrapV);
  return { x, y: sample.flipped === upsideDown ? y : height - 1 - y };
}
