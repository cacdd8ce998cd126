/** For file pickers. */
export const IMAGE_TYPES = '.png,.jpg,.jpeg,.webp,.avif,.tga,.hdr,.exr';
export const ALL_TYPES = `${IMAGE_TYPES},.glb`;

/** Goes by content, as names often mislead. Any other file is left to `loadImage`. */
export const isModel = async (file: Blob): Promise<boolean> =>
  (await file.slice(0, 4).text()) === 'glTF';

/** A file on disk is read only when needed, and by then an export may have overwritten it. */
export const copyToMemory = async (file: Blob): Promise<Blob> =>
  new Blob([await file.arrayBuffer()], { type: file.type });
