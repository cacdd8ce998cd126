import {
  type Bytes,
  checkDeclaredSize,
  damaged,
  type ImageFile,
  tagAt,
  truncated,
  viewOf,
} from './file.ts';
import { FRAME_LIMIT, openInBrowser } from './video-frame.ts';

interface Box {
  readonly type: string;
  readonly data: Bytes;
}

const ALPHA_NAME = 'urn:mpeg:mpegB:cicp:systems:auxiliary:alpha';
const MONOCHROME = 0x10;
/** The version and flags that some boxes start with. */
const VERSION_BYTES = 4;

/** The whole boxes at the start of `bytes`. */
function boxesIn(bytes: Bytes = new Uint8Array(), start = 0): Box[] {
  const view = viewOf(bytes);
  const boxes: Box[] = [];
  for (let at = start; at + 8 <= bytes.length; ) {
    // A size of 1 means that a longer one follows the type, and 0 that the box takes all the rest.
    const short = view.getUint32(at);
    const long = short === 1 && at + 16 <= bytes.length;
    const size = long ? Number(view.getBigUint64(at + 8)) : short || bytes.length - at;
    if (size < 8 || at + size > bytes.length) break;
    boxes.push({
      type: tagAt(bytes, at + 4),
      data: bytes.subarray(at + (long ? 16 : 8), at + size),
    });
    at += size;
  }
  return boxes;
}

const all = (boxes: readonly Box[], wanted: string): Bytes[] =>
  boxes.filter(({ type }) => type === wanted).map(({ data }) => data);

/** A file holds several items: the image, and perhaps its alpha, its tiles and a thumbnail. */
export async function openAvif(bytes: Bytes, maxSide: number): Promise<ImageFile> {
  const top = boxesIn(bytes);
  const meta = boxesIn(all(top, 'meta')[0], VERSION_BYTES);
  if (all(top, 'mdat').length + all(meta, 'idat').length === 0) throw truncated('AVIF', bytes);

  const properties = boxesIn(all(boxesIn(all(meta, 'iprp')[0]), 'ipco')[0]);
  const [size] = all(properties, 'ispe')
    .filter(({ length }) => length >= VERSION_BYTES + 8)
    .map((data) => viewOf(data.subarray(VERSION_BYTES)))
    .map((view) => ({ width: view.getUint32(0), height: view.getUint32(4) }))
    .sort((a, b) => b.width * b.height - a.width * a.height);
  if (!size) throw damaged('AVIF', 'it declares no size');

  const grey = all(properties, 'av1C').every((data) => data[2] & MONOCHROME);
  const alpha = all(properties, 'auxC').some(
    (data) => tagAt(data, VERSION_BYTES, ALPHA_NAME.length) === ALPHA_NAME,
  );
  checkDeclaredSize('AVIF', size, FRAME_LIMIT, maxSide);
  return openInBrowser('AVIF', bytes, { components: (grey ? 1 : 3) + (alpha ? 1 : 0) });
}
