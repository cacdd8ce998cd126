import { orientationIn } from '../exif.ts';
import {
  type Bytes,
  checkDeclaredSize,
  damaged,
  type ImageFile,
  MAX_WHOLE_SIDE,
  type Rgba,
} from '../file.ts';
import { type Chunk, isIntact, readChunks, SIGNATURE } from './chunks.ts';
import { decodeParts } from './codec.ts';
import { readHeader } from './header.ts';

export function openPng(bytes: Bytes): ImageFile {
  const chunks = [...readChunks(bytes)];
  const header = readHeader(chunks[0]);
  checkDeclaredSize('PNG', header, MAX_WHOLE_SIDE);
  const find = (type: string): Chunk | undefined =>
    chunks.find((chunk) => chunk.type === type && isIntact(chunk));
  const transparency = header.samples % 2 ? find('tRNS') : undefined;
  const data = chunks.filter(({ type }) => type === 'IDAT');
  if (data.length === 0) throw damaged('PNG', 'it has no texels');
  const kept = [chunks[0], find('PLTE'), transparency, ...data].flatMap((c) =>
    c ? [c.framed] : [],
  );
  return {
    width: header.width,
    height: header.height,
    components: (header.indexed ? 3 : header.samples) + (transparency ? 1 : 0),
    bitDepth: header.bitDepth === 16 ? 16 : 8,
    orientation: orientationIn(find('eXIf')?.data),
    async *bands(): AsyncIterable<Rgba> {
      yield decodeParts([SIGNATURE, ...kept], header.bitDepth);
    },
  };
}
