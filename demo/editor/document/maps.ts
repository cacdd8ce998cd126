// The maps of a material. A flat image is a material with only the first.

export const MAP_NAMES = ['color', 'roughness', 'metalness', 'normal', 'emissive'] as const;
export type MapName = (typeof MAP_NAMES)[number];

export const MAP_LABELS: Readonly<Record<MapName, string>> = {
  color: 'Colour',
  roughness: 'Roughness',
  metalness: 'Metalness',
  normal: 'Normal',
  emissive: 'Emission',
};

/** glTF packs roughness and metalness in one image. Here each is a grey map, so that each has its own paint. */
export const SLOTS = {
  color: 'color',
  roughness: 'metallicRoughness',
  metalness: 'metallicRoughness',
  normal: 'normal',
  emissive: 'emissive',
} as const;

/** Where that image has them. */
export const PACKED = { roughness: 'g', metalness: 'b' } as const;

export const FLAT_NORMAL = [128, 128, 255, 255];
