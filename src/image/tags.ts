// What a file says about its texels. Tags are never applied: they are carried from a load to an export.

import { fields, flag, keys, kindOf, refuse, text } from '../check/values.ts';
import { MIB } from '../common/numbers.ts';
import { tagAt } from './file.ts';

export type ImageType = 'png' | 'jpeg' | 'webp' | 'tga' | 'hdr' | 'exr';

export type Records = Readonly<Record<string, Uint8Array>>;

/** A file's colour space, resolution and the like, as plain data. */
export interface FileTags {
  /** The type of the file that `records` are from. Only a file of that type gets them. */
  readonly type?: ImageType;
  /** Tags by the file's own names, such as `gAMA` or `chromaticities`, with their bytes as stored. */
  readonly records?: Records;
  /** Goes into a PNG, a JPEG or a WebP. */
  readonly iccProfile?: Uint8Array;
  /** Whether an EXR holds half floats, so that it is saved with them again. */
  readonly halfFloat?: boolean;
}

/** The tags that a writer is given, which all suit its file. */
export interface TagsToWrite {
  readonly records: Partial<Records>;
  readonly iccProfile: Uint8Array | undefined;
}

/** A JPEG has room for a little under 16 MiB. */
export const MAX_PROFILE_BYTES = 15 * MIB;
/** Every record that is kept is a few numbers or a name. */
export const MAX_RECORD_BYTES = 256;

/** Where a profile names the space of its image, and where it has its signature. */
const [PROFILE_SPACE, PROFILE_SIGNATURE] = [16, 36];

/** The records that tell how values stand for light. They are untrue of converted values. */
const TRANSFER_RECORDS = ['gAMA', 'sRGB', 'cICP', 'gamma', 'GAMMA', 'colorInteropID'];

const KEYS = keys('type', 'records', 'iccProfile', 'halfFloat');

const isProfile = (bytes: Uint8Array): boolean =>
  bytes.length <= MAX_PROFILE_BYTES && tagAt(bytes, PROFILE_SIGNATURE) === 'acsp';

/** Copies a file's tags out of its bytes, leaving out damaged ones. A file without any gives nothing. */
export function collectTags(
  type: ImageType,
  found: Iterable<readonly [string, Uint8Array]>,
  iccProfile?: Uint8Array,
): FileTags | undefined {
  const records = [...found]
    .filter(([, bytes]) => bytes.length <= MAX_RECORD_BYTES)
    .map(([name, bytes]) => [name, bytes.slice()]);
  const profile = iccProfile && isProfile(iccProfile) && { iccProfile: iccProfile.slice() };
  if (records.length === 0 && !profile) return undefined;
  return { type, records: Object.fromEntries(records), ...profile };
}

function checkBytes(name: string, value: unknown, most: number): void {
  if (kindOf(value) === 'Uint8Array' && (value as Uint8Array).length <= most) return;
  refuse(name, value, `a Uint8Array of at most ${most} bytes`);
}

export function checkTags(value: unknown): FileTags {
  const tags = fields('fileTags', value, KEYS);
  const { type = '', records = {}, iccProfile, halfFloat } = tags;
  text('fileTags.type', type);
  flag('fileTags.halfFloat', halfFloat);
  if (iccProfile !== undefined) checkBytes('fileTags.iccProfile', iccProfile, MAX_PROFILE_BYTES);
  if (kindOf(records) !== 'Object') refuse('fileTags.records', records, 'a plain object');
  for (const [name, bytes] of Object.entries(records as object)) {
    checkBytes(`fileTags.records.${name}`, bytes, MAX_RECORD_BYTES);
  }
  return tags as FileTags;
}

/** The tags that are still true of a file of this type and so many samples a texel. */
export function tagsToWrite(
  { type: origin, records = {}, iccProfile }: FileTags,
  type: ImageType,
  samples: number,
  converted: boolean,
): TagsToWrite {
  const kept = Object.entries(records).filter(
    ([name]) => origin === type && !(converted && TRANSFER_RECORDS.includes(name)),
  );
  // WebP has no grey. Readers reject a profile of another space than the image's.
  const space = samples < 3 && type !== 'webp' ? 'GRAY' : 'RGB ';
  const suits = iccProfile && !converted && tagAt(iccProfile, PROFILE_SPACE) === space;
  return { records: Object.fromEntries(kept), iccProfile: suits ? iccProfile : undefined };
}
