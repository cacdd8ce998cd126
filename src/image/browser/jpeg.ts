import { type Bytes, damaged, truncated, viewOf } from '../file.ts';
import type { Pause } from '../pace.ts';
import type { FileInfo } from './info.ts';
import { hasAllScans } from './jpeg-scans.ts';
import { isFrameHeader, MARKERS, segmentsOf } from './jpeg-segments.ts';

/** A frame header's precision, height, width and number of components. */
const FRAME_BYTES = 6;

function infoOf(header: Uint8Array): FileInfo {
  if (header.length < FRAME_BYTES) throw damaged('JPEG', 'its frame header is too short');
  const [height, width] = [viewOf(header).getUint16(1), viewOf(header).getUint16(3)];
  // CMYK arrives as RGB.
  return { width, height, components: header[5] === 1 ? 1 : 3 };
}

async function missingEnd(bytes: Bytes, pause: Pause): Promise<Bytes> {
  if (await hasAllScans(segmentsOf(bytes), pause)) return Uint8Array.of(0xff, MARKERS.end);
  throw truncated('JPEG', bytes);
}

export function inspectJpeg(bytes: Bytes): FileInfo {
  let info: FileInfo | undefined;
  for (const { marker, data } of segmentsOf(bytes)) {
    if (isFrameHeader(marker)) info ??= infoOf(data);
    if (marker !== MARKERS.end) continue;
    if (info) return info;
    throw damaged('JPEG', 'it has no frame header');
  }
  if (!info) throw truncated('JPEG', bytes);
  return { ...info, missingEnd: (pause) => missingEnd(bytes, pause) };
}
