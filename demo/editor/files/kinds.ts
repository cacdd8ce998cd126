export type FileKind = 'image' | 'tga' | 'hdr' | 'model';

/** For file pickers. */
export const IMAGE_TYPES = '.png,.jpg,.jpeg,.webp,.avif,.tga,.hdr';
export const ALL_TYPES = `${IMAGE_TYPES},.glb`;

export const TGA_HEADER_BYTES = 18;

/** TGA has no signature, so it is known by the few values that its header may hold. */
const isTga = (head: Uint8Array): boolean =>
  head[1] <= 1 && [1, 2, 3, 9, 10, 11].includes(head[2]) && [8, 16, 24, 32].includes(head[16]);

/** Goes by content, as names often mislead. What is none of the others is left to `loadImage`. */
export async function kindOf(file: Blob): Promise<FileKind> {
  const head = file.slice(0, TGA_HEADER_BYTES);
  const text = await head.text();
  if (text.startsWith('glTF')) return 'model';
  if (text.startsWith('#?')) return 'hdr';
  return isTga(new Uint8Array(await head.arrayBuffer())) ? 'tga' : 'image';
}

/** A file on disk is read only when needed, and by then an export may have overwritten it. */
export const copyToMemory = async (file: Blob): Promise<Blob> =>
  new Blob([await file.arrayBuffer()], { type: file.type });
