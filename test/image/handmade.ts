// Files that no tool would write, put together byte by byte.

export function tgaOf(
  { width = 1, height = 1, type = 2, bits = 32, descriptor = 0x20 },
  body = [],
) {
  const header = Buffer.alloc(18);
  header[2] = type;
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.set([bits, descriptor], 16);
  return Buffer.concat([header, Buffer.from(body)]);
}

export const hdrOf = (size, body = [], lines = 'FORMAT=32-bit_rle_rgbe') =>
  Buffer.concat([Buffer.from(`#?RADIANCE\n${lines}\n\n${size}\n`), Buffer.from(body)]);

export const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);

/** An EXR of one chunk, whose channels `names` hold half floats unless a `type` is given. */
export function exrOf(given, chunk = Buffer.alloc(2)) {
  const { width = 1, height = 1, names = ['Y'], compression = 0, version = 2, step = 1 } = given;
  const list = names.flatMap((name) => [
    Buffer.from(`${name}\0`),
    ints(given.type ?? 1, 0, step, step),
  ]);
  const attributes = Object.entries({
    channels: Buffer.concat([...list, Buffer.of(0)]),
    compression: Buffer.of(compression),
    dataWindow: ints(0, 0, width - 1, height - 1),
    ...given.attributes,
  }).flatMap(([name, value]) => [Buffer.from(`${name}\0type\0`), ints(value.length), value]);
  const header = Buffer.concat([
    Buffer.from('v/1\x01'),
    ints(version),
    ...attributes,
    Buffer.of(0),
  ]);
  return Buffer.concat([header, ints(header.length + 8, 0, 0, chunk.length), chunk]);
}

/** A colour profile with only the fields that say what it is. */
export function profileOf(space, length = 200) {
  const profile = Buffer.from(new Uint8Array(length).map((_, i) => i * 7));
  profile.write(space, 16);
  profile.write('acsp', 36);
  return new Uint8Array(profile);
}
