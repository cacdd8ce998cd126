import type { Bytes, Rgba } from '../file.ts';
import { damaged } from '../file.ts';
import { join, writeChunk } from './chunks.ts';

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
  const codec = await import('@jsquash/png/codec/pkg/squoosh_png.js');
  await codec.default(wasmInNode());
  return codec;
}

/** Decodes the file that has these parts before its IEND. */
export async function decodeParts(parts: readonly Uint8Array[], bitDepth: number): Promise<Rgba> {
  starting ??= start();
  const codec = await starting;
  const file = join([...parts, writeChunk('IEND')]);
  try {
    if (bitDepth < 16) return new Uint8Array(codec.decode(file).data.buffer);
    const image = codec.decode_rgba16(file);
    const { data } = image;
    image.free();
    return data;
  } catch (cause) {
    throw damaged('PNG', 'its texels cannot be decoded', cause);
  }
}
