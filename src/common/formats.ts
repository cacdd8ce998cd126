export type Format =
  | 'rgba8unorm'
  | 'rgba8unorm-srgb'
  | 'bgra8unorm'
  | 'bgra8unorm-srgb'
  | 'r8unorm'
  | 'rg8unorm'
  | 'rgba16float'
  | 'r32float'
  | 'rgba32float';

/** The formats that kernels write. Core WebGPU allows each as a storage texture. */
export type StorageFormat = 'rgba8unorm' | 'rgba16float' | 'r32float' | 'rgba32float';

export interface FormatInfo {
  readonly name: Format;
  readonly channels: number;
  /** Bytes in a texel. */
  readonly bytes: number;
  readonly float: boolean;
  readonly srgb: boolean;
  /** Whether a fourth channel is there, and is alpha. A surface of data has a copy of its format without. */
  readonly hasAlpha: boolean;
  /** The format that kernels work in for this one. */
  readonly storage: StorageFormat;
  /** Whether the two lay out their bytes alike, so that a plain copy converts between them. */
  readonly sameLayout: boolean;
}

function info(name: Format, channels: number, bytes: number): FormatInfo {
  const float = name.endsWith('float');
  const storage = float ? (name as StorageFormat) : 'rgba8unorm';
  const srgb = name.endsWith('srgb');
  const sameLayout = name.startsWith(storage);
  return { name, channels, bytes, float, srgb, hasAlpha: channels === 4, storage, sameLayout };
}

export const FORMATS = Object.fromEntries(
  [
    info('rgba8unorm', 4, 4),
    info('rgba8unorm-srgb', 4, 4),
    info('bgra8unorm', 4, 4),
    info('bgra8unorm-srgb', 4, 4),
    info('r8unorm', 1, 1),
    info('rg8unorm', 2, 2),
    info('rgba16float', 4, 8),
    info('r32float', 1, 4),
    info('rgba32float', 4, 16),
  ].map((it) => [it.name, it]),
) as Readonly<Record<Format, FormatInfo>>;

/** The value of a full channel, in the units of colours and of the kernels' texels. */
export const fullValue = (format: FormatInfo): number => (format.float ? 1 : 255);
