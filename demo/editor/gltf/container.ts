// The GLB container: a header, a chunk of JSON and a chunk of binary data, each 4-byte aligned.

import { damaged, parseJson, wrongVersion } from './json.ts';
import type { Gltf } from './schema.ts';
import { isGlb, textOf } from './signature.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Glb {
  readonly json: Gltf;
  /** What buffer 0 holds, if it has no URI. */
  readonly binary: Bytes | undefined;
}

export const GLB_TYPE = 'model/gltf-binary';

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** How many bytes follow `length` up to the next multiple of 4. */
export const paddingAfter = (length: number): number => -length & 3;

export const bytesOf = async (file: Blob): Promise<Bytes> =>
  new Uint8Array(await file.arrayBuffer());

export function parseGlb(bytes: Bytes): Glb {
  if (!isGlb(bytes)) throw new Error('The file is not a .glb model.');
  if (bytes.length < HEADER_BYTES) throw new Error('The .glb file is cut short within its header.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) throw wrongVersion(version);
  if (length > bytes.length) {
    throw new Error(`The .glb file is cut short: it has ${bytes.length} of its ${length} bytes.`);
  }
  const chunks = new Map<number, Bytes>();
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; ) {
    const start = at + CHUNK_HEADER_BYTES;
    const [end, type] = [start + view.getUint32(at, true), view.getUint32(at + 4, true)];
    if (end > length) throw damaged('a chunk runs past the end of the file');
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(start, end));
    at = end;
  }
  const json = chunks.get(JSON_CHUNK);
  if (!json) throw damaged('it has no JSON chunk');
  // Some exporters pad with zeros instead of spaces.
  const text = textOf(json.subarray(0, json.findLastIndex((byte) => byte !== 0) + 1));
  return { json: parseJson(text), binary: chunks.get(BINARY_CHUNK) };
}

function words(...values: number[]): Bytes {
  const view = new DataView(new ArrayBuffer(values.length * 4));
  for (const [i, value] of values.entries()) view.setUint32(i * 4, value, true);
  return new Uint8Array(view.buffer);
}

function chunk(type: number, parts: readonly Bytes[], padByte: number): Blob {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const padding = new Uint8Array(paddingAfter(length)).fill(padByte);
  return new Blob(length > 0 ? [words(length + padding.length, type), ...parts, padding] : []);
}

/** `binary` is the binary chunk, in pieces. */
export function buildGlb(json: Gltf, binary: readonly Bytes[]): Blob {
  const text = new TextEncoder().encode(JSON.stringify(json));
  const body = new Blob([chunk(JSON_CHUNK, [text], 0x20), chunk(BINARY_CHUNK, binary, 0)]);
  const length = HEADER_BYTES + body.size;
  if (length >= 2 ** 32) throw new Error('The model is too large: a .glb file holds up to 4 GiB.');
  return new Blob([words(MAGIC, 2, length), body], { type: GLB_TYPE });
}
