/** Red, green and blue, sRGB-encoded. They run from 0 to 1, and past it if picked from an HDR image. */
export type Rgb = readonly [number, number, number];

/** What a texture's texels mean: sRGB bytes, sRGB floats from 0 to 1, or linear light with no bound. */
export type Depth = '8-bit' | '16-bit' | 'HDR';

export const toLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

export const toSrgb = (value: number): number =>
  value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;

export const toByte = (value: number): number => Math.round(Math.min(Math.max(value, 0), 1) * 255);

const same = (value: number): number => value;

/** How a channel of an `Rgb` is held at each depth, and the alpha of an opaque texel there. */
export const CODINGS: Readonly<
  Record<Depth, { store(value: number): number; load(stored: number): number; full: number }>
> = {
  '8-bit': { store: toByte, load: (stored) => stored / 255, full: 255 },
  '16-bit': { store: (value) => Math.min(value, 1), load: same, full: 1 },
  HDR: { store: toLinear, load: toSrgb, full: 1 },
};

export function texelOf(colour: Rgb, depth: Depth): number[] {
  const { store, full } = CODINGS[depth];
  return [...colour.map((value) => store(value)), full];
}

export function colourOf(texel: ArrayLike<number>, depth: Depth): Rgb {
  const { load } = CODINGS[depth];
  return [load(texel[0]), load(texel[1]), load(texel[2])];
}

export const toHex = (colour: Rgb): string =>
  `#${colour.map((value) => toByte(value).toString(16).padStart(2, '0')).join('')}`;

/** Takes three or six digits, with or without `#`. */
export function fromHex(typed: string): Rgb | undefined {
  const [, digits] = typed.trim().match(/^#?([\da-f]{3}|[\da-f]{6})$/i) ?? [];
  if (!digits) return undefined;
  const hex = digits.length === 3 ? digits.replace(/./g, '$&$&') : digits;
  const channel = (at: number): number => Number.parseInt(hex.slice(at, at + 2), 16) / 255;
  return [channel(0), channel(2), channel(4)];
}
