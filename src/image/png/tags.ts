import { type Bytes, bytesOfTag } from '../file.ts';
import { collectTags, type FileTags, MAX_PROFILE_BYTES, type TagsToWrite } from '../tags.ts';
import { deflate, inflate } from '../zlib.ts';
import { type Chunk, writeChunk } from './chunks.ts';

/** The chunks that are kept as they are, and the length that each must have. */
const LENGTHS: Readonly<Record<string, number>> = {
  cICP: 4,
  mDCV: 24,
  cLLI: 8,
  sRGB: 1,
  gAMA: 4,
  cHRM: 32,
  pHYs: 9,
};

export const TAG_CHUNKS = ['iCCP', ...Object.keys(LENGTHS)];

/** A profile's name ends with a zero, and another zero stands for deflate. */
const AFTER_NAME = Uint8Array.of(0, 0);

/** The record `iCCP` is the profile's name. */
export async function readTags(chunks: readonly Chunk[]): Promise<FileTags | undefined> {
  const records = chunks
    .filter(({ type, data }) => data.length === LENGTHS[type])
    .map(({ type, data }): [string, Bytes] => [type, data]);
  const packed = chunks.find(({ type }) => type === 'iCCP')?.data;
  const name = packed?.subarray(0, packed.indexOf(0));
  const profile =
    name &&
    (await inflate((packed as Bytes).subarray(name.length + AFTER_NAME.length), MAX_PROFILE_BYTES));
  if (name?.length && profile) records.push(['iCCP', name]);
  return collectTags('png', records, profile);
}

export async function writeTags({ records, iccProfile }: TagsToWrite): Promise<Bytes[]> {
  const chunks = Object.keys(LENGTHS).flatMap((type) => {
    const data = records[type];
    return data?.length === LENGTHS[type] ? [writeChunk(type, [data])] : [];
  });
  if (!iccProfile) return chunks;
  const name = records.iCCP ?? bytesOfTag('ICC profile');
  return [writeChunk('iCCP', [name, AFTER_NAME, await deflate(iccProfile)]), ...chunks];
}
