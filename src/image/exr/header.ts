import { checkLimit } from '../../check/values.ts';
import type { Rect, Size } from '../../common/rect.ts';
import { type Bytes, damaged, truncated, unsupported } from '../file.ts';
import { Cursor } from './cursor.ts';
import { type Channel, FLOAT, SIGNATURE } from './layout.ts';

const MAX_ATTRIBUTES = 4096;
const MAX_CHANNELS = 1024;

/** Flags beside the version. */
const [TILED, DEEP, MULTI_PART] = [0x200, 0x800, 0x1000];

export interface Header {
  readonly attributes: ReadonlyMap<string, Bytes>;
  readonly channels: readonly Channel[];
  readonly compression: number;
  /** The texels that are stored. Its corner need not be at zero. */
  readonly dataWindow: Rect;
  readonly tile: Size | undefined;
  /** Where the table of offsets starts. */
  readonly end: number;
}

function readVersion(file: Cursor): number {
  const word = file.int32();
  const remedy = 'Save it as a flat image in one part.';
  if ((word & 255) !== 2) throw unsupported('EXR', `version ${word & 255}`, remedy);
  if (word & DEEP) throw unsupported('EXR', 'deep data', remedy);
  if (word & MULTI_PART) throw unsupported('EXR', 'more than one part', remedy);
  return word;
}

function readAttributes(file: Cursor): Map<string, Bytes> {
  const attributes = new Map<string, Bytes>();
  for (let name = file.name(), count = 1; name; name = file.name(), count++) {
    checkLimit("The EXR file's number of attributes", count, MAX_ATTRIBUTES, 'Save it again.');
    // The name of its type is passed over.
    file.name();
    attributes.set(name, file.take(file.int32()));
  }
  return attributes;
}

function readChannels(list: Cursor): Channel[] {
  const channels: Channel[] = [];
  for (let name = list.name(); name; name = list.name()) {
    const [type, flags, stepX, stepY] = [list.int32(), list.int32(), list.int32(), list.int32()];
    if (type < 0 || type > FLOAT) throw damaged('EXR', `there is no sample type ${type}`);
    if (stepX !== 1 || stepY !== 1 || name === 'RY') {
      throw unsupported('EXR', 'a subsampled or chroma channel', 'Save it as RGB.');
    }
    const count = channels.push({ name, type, perceptual: (flags & 1) > 0 });
    checkLimit("The EXR file's number of channels", count, MAX_CHANNELS, 'Save fewer layers.');
  }
  if (channels.length === 0) throw damaged('EXR', 'it has no channel');
  return channels;
}

/** A box is stored as its first and its last texel. */
export function readBox(box: Cursor): Rect {
  const [x, y, right, bottom] = [box.int32(), box.int32(), box.int32(), box.int32()];
  return { x, y, width: right - x + 1, height: bottom - y + 1 };
}

function readTile(tiles: Cursor): Size {
  const [width, height] = [tiles.int32(), tiles.int32()];
  if (width < 1 || height < 1) throw damaged('EXR', `its tiles are ${width} × ${height} texels`);
  return { width, height };
}

export function readHeader(bytes: Bytes): Header {
  const file = new Cursor(bytes, () => truncated('EXR', bytes));
  file.take(SIGNATURE.length);
  const flags = readVersion(file);
  const attributes = readAttributes(file);
  const required = (name: string): Cursor =>
    new Cursor(attributes.get(name) ?? new Uint8Array(), () =>
      damaged('EXR', `its attribute ${name} is missing or too short`),
    );
  return {
    attributes,
    channels: readChannels(required('channels')),
    compression: required('compression').uint8(),
    dataWindow: readBox(required('dataWindow')),
    tile: flags & TILED ? readTile(required('tiles')) : undefined,
    end: file.at,
  };
}
