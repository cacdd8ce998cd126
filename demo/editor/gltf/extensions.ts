// Which extensions are understood. Any other is ignored on reading, and kept on writing.

import type { BufferView, Gltf, MeshoptStream } from './schema.ts';

/** The extensions that give a texture another source, and the type of image that each allows. */
export const SOURCE_EXTENSIONS: Readonly<Record<string, string>> = {
  EXT_texture_webp: 'image/webp',
  EXT_texture_avif: 'image/avif',
  KHR_texture_basisu: 'image/ktx2',
};

/** Material extensions under which a viewer ignores some of the slots, and what to say of each. */
export const OTHER_WORKFLOWS: Readonly<Record<string, string>> = {
  KHR_materials_pbrSpecularGlossiness:
    'uses specular-glossiness, so other viewers may ignore its colour, roughness and metalness maps',
  KHR_materials_unlit: 'is unlit, so other viewers show only its colour map',
};

const KNOWN = new Set([
  ...Object.keys(SOURCE_EXTENSIONS),
  ...Object.keys(OTHER_WORKFLOWS),
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'KHR_draco_mesh_compression',
  'KHR_materials_emissive_strength',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_transform',
]);

export const unknownAmong = (names: readonly string[] = []): string[] =>
  [...new Set(names)].filter((name) => !KNOWN.has(name));

/** For geometry whose data is not in the file's buffers: an unknown compression may hold it. */
export function refuseUnknownCompression({ extensionsRequired }: Gltf): void {
  const names = unknownAmong(extensionsRequired).join(', ');
  if (!names) return;
  throw new Error(
    `The model's geometry cannot be decoded without ${names}. Export it uncompressed.`,
  );
}

export const meshoptStreamOf = ({ extensions }: BufferView): MeshoptStream | undefined =>
  extensions?.KHR_meshopt_compression ?? extensions?.EXT_meshopt_compression;
