// Tells what a file is from its first bytes, as names and declared types often mislead.

/** In order of preference, for a texture that has several sources. */
const IMAGE_SIGNATURES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/avif': /^.{4}ftyp(.{4})*?avi[fs]/s,
  'image/ktx2': /^\xabKTX 20\xbb/,
};

export const IMAGE_TYPES: readonly string[] = Object.keys(IMAGE_SIGNATURES);

const headOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 64));

export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const head = headOf(bytes);
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(head))?.[0];
}

export const isGlb = (bytes: Uint8Array): boolean => headOf(bytes).startsWith('glTF');

/** UTF-8, or UTF-16 after a byte order mark, which some Windows tools save. The mark is dropped. */
export function textOf(bytes: Uint8Array): string {
  const encoding = { '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' }[headOf(bytes).slice(0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** Whether a file starts as a GLB or a JSON object does. */
export async function mayBeModel(file: Blob): Promise<boolean> {
  const head = new Uint8Array(await file.slice(0, 1024).arrayBuffer());
  return isGlb(head) || /^\s*\{\s*"/.test(textOf(head));
}
