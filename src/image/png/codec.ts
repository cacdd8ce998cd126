// The PNG codec. Given a whole file it holds the thread, keeps as much WebAssembly memory as the image
// took for good, and crashes on 16384² at 16 bits. So it gets a series of small files, each a band of
// lines that are inflated and checked already. It reads no checksums.

import { PatchError } from '../../common/errors.ts';
import type { Bytes, Rgba } from '../file.ts';
import { frameChunk, join } from './chunks.ts';
import { type Header, writeHeader } from './header.ts';

type Codec = typeof import('@jsquash/png/codec/pkg/squoosh_png.js');

/** The little of Node that is used here. A browser has no `process`. */
interface NodeGlobals {
  readonly process?: {
    getBuiltinModule?(name: 'fs'): { readFileSync(path: string): Bytes };
    getBuiltinModule?(name: 'module'): {
      createRequire(from: string): { resolve(name: string): string };
    };
  };
}

/** The codec fetches its WebAssembly, but Node cannot fetch a file. */
function wasmInNode(): Bytes | undefined {
  const { process } = globalThis as NodeGlobals;
  if (!process?.getBuiltinModule) return undefined;
  const { resolve } = process.getBuiltinModule('module').createRequire(import.meta.url);
  const path = resolve('@jsquash/png/codec/pkg/squoosh_png_bg.wasm');
  return process.getBuiltinModule('fs').readFileSync(path);
}

let starting: Promise<Codec> | undefined;

async function start(): Promise<Codec> {
  try {
    const codec = await import('@jsquash/png/codec/pkg/squoosh_png.js');
    await codec.default(wasmInNode());
    return codec;
  } catch (cause) {
    starting = undefined;
    const message = `Could not load the PNG codec (${cause}). Check that the app serves squoosh_png_bg.wasm and allows WebAssembly.`;
    throw new PatchError('load-failed', message, { cause });
  }
}

const BLOCK_BYTES = 65535;

/** The parts of a zlib stream that is not compressed. */
function stored(bytes: Uint8Array): Uint8Array[] {
  const parts: Uint8Array[] = [Uint8Array.of(0x78, 1)];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.subarray(at, at + BLOCK_BYTES);
    const { length } = block;
    const last = at + length === bytes.length ? 1 : 0;
    parts.push(Uint8Array.of(last, length, length >> 8, ~length, ~length >> 8), block);
  }
  return [...parts, new Uint8Array(4)];
}

/** Decodes filtered lines. `colours` are the PLTE and tRNS chunks that they need. */
export async function decodeLines(
  header: Header,
  colours: readonly Bytes[],
  lines: Uint8Array,
): Promise<Rgba> {
  starting ??= start();
  const codec = await starting;
  const data = frameChunk('IDAT', stored(lines));
  const file = join([writeHeader(header), ...colours, data, frameChunk('IEND')]);
  if (header.bitDepth < 16) return new Uint8Array(codec.decode(file).data.buffer);
  const image = codec.decode_rgba16(file);
  const rgba = image.data;
  image.free();
  return rgba;
}
