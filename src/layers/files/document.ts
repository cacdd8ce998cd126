// A layered file, between its format and a stack. Readers make one, and writers take one.

import type { Blend } from '../../common/blends.ts';
import { PatchError } from '../../common/errors.ts';
import { MAX_LAYERS, MAX_NESTING, MAX_PAGED_SIDE } from '../../common/limits.ts';
import type { Rect, Size } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import { checkDeclaredSize } from '../../image/file.ts';
import type { Pause } from '../../image/pace.ts';

/** A rectangle of texels on the canvas: RGBA, or one channel for a mask. Floats run from 0 to 1. */
export interface Picture {
  readonly rect: Rect;
  /** Gives a function for its rows. A file's picture is decoded here, and held only by that function. */
  open(): Promise<(band: Rect) => Texels | Promise<Texels>>;
}

export interface FileMask {
  /** The byte that it has outside its picture. */
  readonly value: number;
  readonly enabled: boolean;
  readonly picture: Picture | undefined;
}

/** A group has `layers`, and a fill a `color`. A fill that is written has its `picture` too. */
export interface FileLayer {
  readonly name: string;
  readonly visible: boolean;
  readonly opacity: number;
  readonly blend: Blend;
  readonly clipped: boolean;
  readonly alphaLocked: boolean;
  readonly passThrough: boolean;
  readonly mask?: FileMask | undefined;
  readonly picture?: Picture | undefined;
  readonly color?: readonly number[] | undefined;
  /** Bottom first. */
  readonly layers?: readonly FileLayer[] | undefined;
}

export interface LayeredFile extends Size {
  readonly float: boolean;
  readonly layers: readonly FileLayer[];
  /** All the layers as one picture. Without `clear`, that lies on white. */
  readonly composite: { readonly picture: Picture; readonly clear: boolean } | undefined;
}

/** What reading and writing have at hand. */
export interface Job {
  readonly signal: AbortSignal | undefined;
  readonly pause: Pause;
  warn(message: string): void;
}

export const PLAIN_LAYER: FileLayer = {
  name: 'Layer',
  visible: true,
  opacity: 1,
  blend: 'over',
  clipped: false,
  alphaLocked: false,
  passThrough: false,
};

/** A picture is decoded whole, in one array. */
const PICTURE_LIMIT = { side: MAX_PAGED_SIDE, square: 16384 };
const MAX_TEXELS = 2 ** 35;

export const areaOf = ({ width, height }: Size): number => width * height;

export const allIn = (layers: readonly FileLayer[]): FileLayer[] =>
  layers.flatMap((it) => [it, ...allIn(it.layers ?? [])]);

export const picturesOf = (layers: readonly FileLayer[]): Picture[] =>
  allIn(layers).flatMap(({ picture, mask }) => [picture ?? [], mask?.picture ?? []].flat());

const texelsIn = (pictures: readonly Picture[]): number =>
  pictures.reduce((sum, { rect }) => sum + areaOf(rect), 0);

/** The texels that opening or saving a file goes through. */
export const texelsOfFile = ({
  layers,
  composite,
}: Pick<LayeredFile, 'layers' | 'composite'>): number =>
  texelsIn(picturesOf(layers)) + (composite ? areaOf(composite.picture.rect) : 0);

function checkCount(kind: string, what: string, count: number, most: number): void {
  if (count <= most) return;
  const message = `The ${kind} file has ${count} ${what}; the limit is ${most}. Merge some layers.`;
  throw new PatchError('limit', message);
}

export const checkNesting = (kind: string, depth: number): void =>
  checkCount(kind, 'levels of groups in groups', depth, MAX_NESTING);

export const checkLayerCount = (kind: string, count: number): void =>
  checkCount(kind, 'layers', count, MAX_LAYERS);

/** Refuses a file past the limits, before any of its pictures is decoded or encoded. */
export function checkFile(kind: string, file: LayeredFile): void {
  checkDeclaredSize(kind, file, { side: MAX_PAGED_SIDE, square: MAX_PAGED_SIDE }, Infinity);
  checkLayerCount(kind, allIn(file.layers).length);
  for (const layer of allIn(file.layers)) {
    for (const { rect } of picturesOf([{ ...layer, layers: undefined }]))
      checkDeclaredSize(`layer "${layer.name}" of the ${kind}`, rect, PICTURE_LIMIT, Infinity);
  }
  checkCount(kind, 'texels in its layers', texelsIn(picturesOf(file.layers)), MAX_TEXELS);
}

export const fitsOneArray = (size: Size): boolean => areaOf(size) <= PICTURE_LIMIT.square ** 2;
