// An OpenEXR file is a signature, named attributes, a table of offsets, and the chunks that those point
// to. A chunk is a few rows or one tile, compressed by itself. Numbers have their lowest byte first.

import type { Size } from '../../common/rect.ts';
import type { Bytes } from '../file.ts';
import type { Pause } from '../pace.ts';

export const SIGNATURE = 'v/1\x01';

/** The types of a channel's samples. */
export const [UINT, HALF, FLOAT] = [0, 1, 2];

export interface Channel {
  readonly name: string;
  readonly type: number;
  /** A hint to the lossy compressions that its values are already spaced as the eye sees them. */
  readonly perceptual: boolean;
}

export const sampleBytesOf = ({ type }: Channel): number => (type === HALF ? 2 : 4);

export interface ChunkShape extends Size {
  /** In the file's order, which is that of their names. */
  readonly channels: readonly Channel[];
}

export const unpackedBytesOf = ({ width, height, channels }: ChunkShape): number =>
  channels.reduce((sum, channel) => sum + width * height * sampleBytesOf(channel), 0);

/** A plane is one channel's samples in a chunk, row after row. */
export const createPlanes = ({ width, height, channels }: ChunkShape): Bytes[] =>
  channels.map((channel) => new Uint8Array(width * height * sampleBytesOf(channel)));

/** Gives a plane for each channel. */
export type Decompress = (
  packed: Bytes,
  shape: ChunkShape,
  pause: Pause,
) => Promise<Bytes[]> | Bytes[];

/** A name such as `diffuse.R` is a layer, with its dot, and the channel's role in that layer. */
export const layerOf = ({ name }: Channel): string => name.slice(0, name.lastIndexOf('.') + 1);
export const roleOf = ({ name }: Channel): string => name.slice(name.lastIndexOf('.') + 1);

/** The attributes that are kept as tags, each with its type and, where that fixes it, its length. */
export const TAG_TYPES: Readonly<Record<string, readonly [string, number?]>> = {
  chromaticities: ['chromaticities', 32],
  whiteLuminance: ['float', 4],
  adoptedNeutral: ['v2f', 8],
  acesImageContainerFlag: ['int', 4],
  colorInteropID: ['string'],
  xDensity: ['float', 4],
  pixelAspectRatio: ['float', 4],
  envmap: ['envmap', 1],
  dataWindow: ['box2i', 16],
  displayWindow: ['box2i', 16],
};

/** The record that holds the name of a grey image's channel, such as `Z` for a depth. */
export const GREY_NAME = 'greyChannel';
