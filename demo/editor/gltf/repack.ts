// Writes a model as a GLB with all its data in the binary chunk. Buffer views keep their indices and
// their bytes, and only move, so nothing that refers to one has to be understood.

import { type Asset, bytesOfRange } from './buffers.ts';
import { type Bytes, buildGlb, paddingAfter } from './container.ts';
import { forEachObject, itemOf } from './json.ts';
import type { BufferView, ByteRange, Gltf } from './schema.ts';

/** New contents for buffer views. */
export type ViewContents = ReadonlyMap<BufferView, Bytes>;

/** Adds a view, which `repack` will place, and gives its index. */
export function addView(json: Gltf): number {
  json.bufferViews ??= [];
  return json.bufferViews.push({ buffer: 0, byteLength: 0 }) - 1;
}

/** A view, and what its extensions keep in a buffer in the same way, such as a meshopt stream. */
function rangesOf(view: BufferView): ByteRange[] {
  const ranges: ByteRange[] = [view];
  forEachObject(view.extensions, (object) => {
    const { buffer, byteOffset = 0, byteLength } = object;
    if ([buffer, byteOffset, byteLength].every(Number.isInteger)) ranges.push(object as ByteRange);
  });
  return ranges;
}

class BinaryChunk {
  readonly parts: Bytes[] = [];
  length = 0;

  /** Pads until the length is `offset` plus a multiple of 4. */
  align(offset: number): void {
    this.append(new Uint8Array(paddingAfter(this.length - offset)));
  }

  append(bytes: Bytes): void {
    if (bytes.length > 0) this.parts.push(bytes);
    this.length += bytes.length;
  }
}

/** Copies what the ranges of one buffer cover, once. They keep their alignment and their overlaps. */
function moveRanges(chunk: BinaryChunk, buffer: Bytes, ranges: ByteRange[]): void {
  let copiedTo = -1;
  for (const range of ranges.sort((a, b) => (a.byteOffset ?? 0) - (b.byteOffset ?? 0))) {
    const start = range.byteOffset ?? 0;
    if (start > copiedTo) {
      chunk.align(start);
      copiedTo = start;
    }
    const offset = chunk.length - (copiedTo - start);
    if (offset !== start) range.byteOffset = offset;
    range.buffer = 0;
    const end = Math.max(start + range.byteLength, copiedTo);
    chunk.append(buffer.subarray(copiedTo, end));
    copiedTo = end;
  }
}

/** Changes the asset's JSON to match. Bytes that no view covers any more are left out. */
export function repack(asset: Asset, contents: ViewContents): Blob {
  const { json, buffers } = asset;
  const declared = json.buffers ?? [];
  const rangesByBuffer = declared.map((): ByteRange[] => []);
  for (const view of json.bufferViews ?? []) {
    for (const range of contents.has(view) ? [] : rangesOf(view)) {
      itemOf(rangesByBuffer, range.buffer, 'buffer').push(range);
      // Throws if it is out of bounds.
      if (buffers[range.buffer]) bytesOfRange(asset, range);
    }
  }

  const chunk = new BinaryChunk();
  for (const [index, bytes] of buffers.entries()) {
    if (bytes) moveRanges(chunk, bytes, rangesByBuffer[index]);
  }
  for (const [view, bytes] of contents) {
    chunk.align(0);
    Object.assign(view, { buffer: 0, byteOffset: chunk.length, byteLength: bytes.length });
    chunk.append(bytes);
  }
  if (chunk.length === 0) return buildGlb(json, []);

  const { uri: _, ...first } = declared.find((it, i) => buffers[i] && !isFallback(it)) ?? {};
  json.buffers = [{ ...first, byteLength: chunk.length }];
  // Meshopt's fallback buffers have no bytes to move. They follow the binary chunk's buffer.
  for (const [index, buffer] of declared.entries()) {
    if (buffers[index]) continue;
    for (const range of rangesByBuffer[index]) range.buffer = json.buffers.length;
    json.buffers.push(buffer);
  }
  return buildGlb(json, chunk.parts);
}

function isFallback({ extensions }: { extensions?: unknown }): boolean {
  let found = false;
  forEachObject(extensions, ({ fallback }) => {
    found ||= fallback === true;
  });
  return found;
}
