// What the editor gets from a model's file, and what it gives back for an export.

/** The maps of a material that can be painted. */
export type Slot = 'color' | 'normal' | 'metallicRoughness' | 'emissive';

export type WrapMode = 'repeat' | 'clamp' | 'mirror';

export interface SlotData {
  /** The embedded file, its index among the model's images, and its MIME type, found by content. */
  image?: { index: number; data: Blob; type: string };
  /**
   * Per vertex, with the slot's `texCoord` and KHR_texture_transform applied. Slots with equal UVs
   * share one array. A slot with no image has those of the first slot with one, or else the first
   * TEXCOORD.
   */
  uvs: Float32Array;
  wrap: [WrapMode, WrapMode];
  /** By slot: `baseColorFactor`, `[scale]`, `[roughnessFactor, metallicFactor]`, `emissiveFactor`. */
  factor: number[];
}

/** Counter-clockwise triangles in world space. */
export interface Geometry {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
  /** COLOR_0, as RGBA. */
  colors?: Float32Array;
}

/**
 * All primitives of the default scene whose materials have the same images, factors, UV mapping and
 * alpha mode: one set of maps to paint.
 */
export interface TextureSet extends Geometry {
  /** The materials' names, or "Material N". It is unique within the model. */
  name: string;
  /** Indices in the file. -1 stands for primitives with no material. */
  materials: number[];
  slots: Record<Slot, SlotData>;
  alphaMode: 'OPAQUE' | 'MASK' | 'BLEND';
  alphaCutoff: number;
  /** Whether any of the materials is. */
  doubleSided: boolean;
  emissiveStrength: number;
  /** Whether green in the normal map points up the image, or as `dx` down, for most triangles. */
  normalFormat: 'gl' | 'dx';
}

export interface ModelData {
  sets: TextureSet[];
  /** Primitives without UVs, merged by material, to show but not to paint. */
  others: (Geometry & { color: number[] })[];
  warnings: string[];
}

export interface ImageEdit {
  materials: number[];
  slot: Slot;
  /** A PNG or a JPEG. */
  image: Blob;
  /** Replaces the slot's factors. */
  factor?: number[];
}

/** A self-contained GLB, and the name of the file that it came from. */
export interface PackedModel {
  name: string;
  data: Blob;
}

/** RGBA bytes, in rows from the top. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8Array<ArrayBuffer>;
}
