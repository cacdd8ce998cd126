import { orientationIn } from '../exif.ts';
import {
  type Bytes,
  checkDeclaredSize,
  damaged,
  join,
  type OpenFile,
  tagAt,
  truncated,
  unsupported,
  viewOf,
} from '../file.ts';
import { FRAME_LIMIT, openInBrowser } from '../video-frame.ts';
import { decodeInWasm } from '../wasm/call.ts';
import { hasAllScans } from './scans.ts';
import { isFrameHeader, MARKERS, type Segment, segmentsOf } from './segments.ts';
import { isTagSegment, readTags } from './tags.ts';

const DECODER = { kind: 'JPEG', path: '@jsquash/jpeg/codec/dec/mozjpeg_dec' };

/** A frame header's precision, height, width and number of components. */
const FRAME_BYTES = 6;
/** A profile takes at most 255 segments. */
const MAX_TAG_SEGMENTS = 300;
const REMEDY = 'Save it as an ordinary 8-bit RGB JPEG.';

interface Outline {
  readonly frame: Segment;
  readonly exif: Uint8Array | undefined;
  readonly tagSegments: readonly Segment[];
  readonly hasEnd: boolean;
}

function outlineOf(bytes: Bytes): Outline {
  let [frame, exif, hasEnd]: [Segment | undefined, Uint8Array | undefined, boolean] = [
    undefined,
    undefined,
    false,
  ];
  const tagSegments: Segment[] = [];
  for (const segment of segmentsOf(bytes)) {
    const { marker, data } = segment;
    if (isFrameHeader(marker)) frame ??= segment;
    if (marker === MARKERS.exif && tagAt(data, 0) === 'Exif') exif ??= data;
    if (isTagSegment(segment) && tagSegments.length < MAX_TAG_SEGMENTS) tagSegments.push(segment);
    hasEnd = marker === MARKERS.end;
  }
  if (!frame) throw hasEnd ? damaged('JPEG', 'it has no frame header') : truncated('JPEG', bytes);
  if (frame.data.length < FRAME_BYTES) throw damaged('JPEG', 'its frame header is too short');
  return { frame, exif, tagSegments, hasEnd };
}

/** Neither browsers nor mozjpeg decode the rarer processes of the standard. */
function checkProcess({ marker, data: [precision] }: Segment): void {
  if (precision !== 8) throw unsupported('JPEG', `a depth of ${precision} bits`, REMEDY);
  if (marker <= MARKERS.progressiveFrame) return;
  const process = marker & 8 ? 'arithmetic' : marker & 4 ? 'hierarchical' : 'lossless';
  throw unsupported('JPEG', `${process} coding`, REMEDY);
}

export const openJpeg: OpenFile = async (bytes, maxSide, pause, signal) => {
  const { frame, exif, tagSegments, hasEnd } = outlineOf(bytes);
  const size = { height: viewOf(frame.data).getUint16(1), width: viewOf(frame.data).getUint16(3) };
  checkDeclaredSize('JPEG', size, FRAME_LIMIT, maxSide);
  checkProcess(frame);
  // Decoders show part of a truncated file without an error.
  if (!hasEnd && !(await hasAllScans(segmentsOf(bytes), pause))) throw truncated('JPEG', bytes);
  const whole = hasEnd ? bytes : join([bytes, Uint8Array.of(0xff, MARKERS.end)]);

  const samples = frame.data[5];
  // A browser gives CMYK as RGB.
  const info = { components: samples === 1 ? 1 : 3, tags: readTags(tagSegments) };
  if (typeof VideoFrame !== 'undefined') return openInBrowser('JPEG', whole, info);
  if (samples === 4)
    throw unsupported('JPEG', 'CMYK colour', 'Save it as RGB, or open it in a browser.');
  const file = { ...info, ...size, orientation: orientationIn(exif) };
  // The argument tells the codec to leave the orientation to us.
  return decodeInWasm(DECODER, whole, [false], file, signal);
};
