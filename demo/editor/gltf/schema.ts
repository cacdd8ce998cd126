// The parts of glTF's JSON that are read here. It is more lenient than the specification wherever a
// fault does no harm, since viewers are too.

import { z } from 'zod';

const natural = z.number().int().nonnegative();
const finite = z.number().finite();
const vector = (length: number) => z.array(finite).min(length);
/** An object whose fields are all optional, and which may have others. */
const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).partial().passthrough();

const textureInfo = fields({
  texCoord: natural,
  scale: finite,
  extensions: fields({
    KHR_texture_transform: fields({
      offset: vector(2),
      rotation: finite,
      scale: vector(2),
      texCoord: natural,
    }),
  }),
}).extend({ index: natural });

const material = fields({
  pbrMetallicRoughness: fields({
    baseColorFactor: vector(4),
    baseColorTexture: textureInfo,
    metallicFactor: finite,
    roughnessFactor: finite,
    metallicRoughnessTexture: textureInfo,
  }),
  normalTexture: textureInfo,
  occlusionTexture: textureInfo,
  emissiveTexture: textureInfo,
  emissiveFactor: vector(3),
  alphaMode: z.string(),
  alphaCutoff: finite,
  extensions: fields({ KHR_materials_emissive_strength: fields({ emissiveStrength: finite }) }),
});

const texture = fields({
  sampler: natural,
  source: natural,
  extensions: z.record(fields({ source: natural })),
});

const byteRange = z.object({
  buffer: natural,
  byteOffset: natural.optional(),
  byteLength: natural,
});

const meshoptStream = byteRange.extend({
  byteStride: natural.min(1).max(256),
  count: natural,
  mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
  filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).optional(),
});

const bufferView = fields({
  byteStride: natural,
  extensions: fields({
    EXT_meshopt_compression: meshoptStream,
    KHR_meshopt_compression: meshoptStream,
  }),
}).extend(byteRange.shape);

const viewSlice = z.object({ bufferView: natural, byteOffset: natural.optional() });

const accessor = fields({
  bufferView: natural,
  byteOffset: natural,
  normalized: z.boolean(),
  sparse: z.object({
    count: natural,
    indices: viewSlice.extend({ componentType: natural }),
    values: viewSlice,
  }),
}).extend({ componentType: natural, count: natural, type: z.string() });

const attributes = z.record(natural);

const primitive = fields({
  indices: natural,
  material: natural,
  mode: natural,
  targets: z.array(attributes),
  extensions: fields({
    KHR_draco_mesh_compression: z.object({ bufferView: natural, attributes }),
    KHR_materials_variants: fields({ mappings: z.array(fields({ material: natural })) }),
  }),
}).extend({ attributes });

const node = fields({
  children: z.array(natural),
  mesh: natural,
  skin: natural,
  matrix: vector(16),
  translation: vector(3),
  rotation: vector(4),
  scale: vector(3),
  weights: vector(0),
  extensions: fields({
    EXT_mesh_gpu_instancing: z.object({ attributes }),
    KHR_node_visibility: fields({ visible: z.boolean() }),
  }),
});

export const gltfSchema = fields({
  extensionsUsed: z.array(z.string()),
  extensionsRequired: z.array(z.string()),
  scene: natural,
  scenes: z.array(fields({ nodes: z.array(natural) })),
  nodes: z.array(node),
  skins: z.array(fields({ inverseBindMatrices: natural }).extend({ joints: z.array(natural) })),
  meshes: z.array(fields({ primitives: z.array(primitive), weights: vector(0) })),
  accessors: z.array(accessor),
  bufferViews: z.array(bufferView),
  buffers: z.array(
    fields({ uri: z.string(), extensions: fields({}) }).extend({ byteLength: natural }),
  ),
  materials: z.array(material),
  textures: z.array(texture),
  samplers: z.array(fields({ wrapS: natural, wrapT: natural })),
  images: z.array(fields({ uri: z.string(), mimeType: z.string(), bufferView: natural })),
});

export type Gltf = z.infer<typeof gltfSchema>;
export type Accessor = z.infer<typeof accessor>;
export type BufferView = z.infer<typeof bufferView>;
export type ByteRange = z.infer<typeof byteRange>;
export type Material = z.infer<typeof material>;
export type MeshoptStream = z.infer<typeof meshoptStream>;
export type Node = z.infer<typeof node>;
export type Primitive = z.infer<typeof primitive>;
export type Texture = z.infer<typeof texture>;
export type TextureInfo = z.infer<typeof textureInfo>;
