/** For file pickers. */
export const IMAGE_TYPES = '.png,.jpg,.jpeg,.webp,.avif,.tga,.hdr,.exr';
export const ALL_TYPES = `${IMAGE_TYPES},.ora,.psd,.psb,.glb,.gltf,.bin,.ktx2`;

/** Whether it is a PSD, or a zip as OpenRaster is. It goes by content, as names often mislead. */
export const isLayered = async (file: Blob): Promise<boolean> =>
  ['8BPS', 'PK\x03\x04'].includes(await file.slice(0, 4).text());

/** A blob from a disk is read only when needed, and by then its file may be overwritten or gone. */
export const copyToMemory = async (file: Blob): Promise<Blob> =>
  new Blob([await file.arrayBuffer()], { type: file.type });
