export async function deflate(parts: BlobPart[]): Promise<Blob> {
  return new Response(
    new Blob(parts).stream().pipeThrough(new CompressionStream('deflate')),
  ).blob();
}

/** Fills `into`. It rejects at the first byte too many, so a small input cannot inflate without bound. */
export async function inflate(parts: BlobPart[], into: Uint8Array): Promise<void> {
  let length = 0;
  const write = (chunk: Uint8Array): void => {
    into.set(chunk, length);
    length += chunk.length;
  };
  await new Blob(parts)
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .pipeTo(new WritableStream({ write }));
  if (length < into.length) throw new RangeError('it is cut short');
}
