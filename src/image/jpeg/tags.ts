import { type Bytes, bytesOfTag, join, tagAt } from '../file.ts';
import { collectTags, type FileTags, type TagsToWrite } from '../tags.ts';
import { MARKERS, type Segment, writeSegment } from './segments.ts';

/** After this name a segment has its own number, the number of segments, and a piece of the profile. */
const PROFILE_NAME = 'ICC_PROFILE\0';
const PIECE_START = PROFILE_NAME.length + 2;
const PIECE_BYTES = 0xffff - 2 - PIECE_START;

/** After its name and version, a JFIF segment has a unit and two densities: the record `density`. */
const JFIF_START = 'JFIF\0\x01\x01';
const DENSITY_BYTES = 5;
/** Square texels of no stated size. */
const NO_DENSITY = '\0\0\x01\0\x01';

export const isTagSegment = ({ marker, data }: Segment): boolean =>
  (marker === MARKERS.jfif && tagAt(data, 0, 5) === 'JFIF\0') ||
  (marker === MARKERS.iccProfile && tagAt(data, 0, PROFILE_NAME.length) === PROFILE_NAME);

export function readTags(segments: readonly Segment[]): FileTags | undefined {
  const all = (wanted: number): Uint8Array[] =>
    segments.filter(({ marker }) => marker === wanted).map(({ data }) => data);
  const densities = all(MARKERS.jfif)
    .map((data) => data.subarray(JFIF_START.length, JFIF_START.length + DENSITY_BYTES))
    .filter((it) => it.length === DENSITY_BYTES && tagAt(it, 0, DENSITY_BYTES) !== NO_DENSITY);
  const pieces = all(MARKERS.iccProfile).sort((a, b) => a[PIECE_START - 2] - b[PIECE_START - 2]);
  const complete = pieces.every((data) => data[PIECE_START - 1] === pieces.length);
  return collectTags(
    'jpeg',
    densities.map((density) => ['density', density]),
    complete ? join(pieces.map((data) => data.subarray(PIECE_START))) : undefined,
  );
}

/** The JFIF segment, and those of the profile. */
export function writeTags({
  records: { density },
  iccProfile = new Uint8Array(),
}: TagsToWrite): Bytes[] {
  const count = Math.ceil(iccProfile.length / PIECE_BYTES);
  const pieces = Array.from({ length: count }, (_, i) =>
    writeSegment(
      MARKERS.iccProfile,
      bytesOfTag(PROFILE_NAME),
      Uint8Array.of(i + 1, count),
      iccProfile.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES),
    ),
  );
  const stated = density?.length === DENSITY_BYTES ? density : bytesOfTag(NO_DENSITY);
  const noThumbnail = Uint8Array.of(0, 0);
  return [writeSegment(MARKERS.jfif, bytesOfTag(JFIF_START), stated, noThumbnail), ...pieces];
}
