// All that decals need to know of an engine's meshes and materials. Each 3D engine entry implements these.

import type { Size } from '../common/rect.ts';
import type { MeshPose } from '../mesh/options.ts';
import type { Vec3 } from '../mesh/vectors.ts';
import type { EngineScene } from './engine.ts';

/** A range of a mesh's triangles that has one material. */
export interface Part<Material> {
  readonly material: Material;
  readonly first: number;
  readonly count: number;
  /** Whether the cross product of a triangle's first two edges points out of its back. */
  readonly clockwise: boolean;
  /** Which of the two sides are drawn. */
  readonly sides: 'front' | 'back' | 'both';
}

/** A mesh at this moment. Its arrays are read only when they are needed. */
export interface Shape<Material> {
  /** The engine's geometry, which meshes may share. */
  readonly geometry: object;
  /** Values of which one changes when the geometry's arrays do. */
  readonly revision: readonly unknown[];
  /** The world matrix, by columns. */
  readonly transform: ArrayLike<number>;
  /** A sphere around the mesh, in world space. None if it is posed, so that its vertices move. */
  readonly bounds: { readonly centre: Vec3; readonly radius: number } | undefined;
  readonly parts: readonly Part<Material>[];
  /** With skinning and morphs applied. */
  pose(withNormals: boolean): MeshPose;
  indices(): ArrayLike<number> | undefined;
  uvs(set: number): ArrayLike<number> | undefined;
  /** Three numbers for each vertex, or four of a tangent, without the pose. */
  attribute(name: 'position' | 'normal' | 'tangent'): ArrayLike<number> | undefined;
}

/** How a texture is looked up. */
export interface Sampling {
  readonly label: string;
  readonly uvSet: number;
  /** [a, b, c, d, e, f]: the sampler gets a·u + c·v + e and b·u + d·v + f. */
  readonly matrix: readonly number[];
  readonly repeats: readonly [u: boolean, v: boolean];
  readonly flipped: boolean;
}

/** How a material reads a normal map's red and green. */
export interface NormalFrame {
  /** What they lie along: the mesh's tangents, or its UVs before or after the texture's transform. */
  readonly axes: 'tangents' | 'uvs' | 'transformed-uvs';
  /** -1 for one that points against its axis. */
  readonly signs: readonly [red: number, green: number];
}

/** A map that leaves a material looking as it does without one. */
export interface Blank<Material> {
  /** Red, green and blue, from 0 to 1, as they are stored. */
  readonly colour: readonly number[];
  readonly srgb?: boolean;
  /**
   * Resets the factors that `colour` has taken over, which would otherwise multiply the decals. A normal map
   * is set to be read with green up its surface. `tangents` is whether the mesh has any.
   */
  install?(material: Material, tangents: boolean): void;
}

/** Where a material keeps one kind of map. */
export interface MapSlot<Material> {
  readonly path: string;
  /** Those that the material reads, if the texture may hold other maps too. */
  readonly channels?: string | undefined;
  readonly blank?: Blank<Material> | undefined;
}

export interface ModelHit<Mesh> {
  readonly mesh: Mesh;
  readonly triangle: number;
  /** The point in world space, or the weights of the triangle's corners. */
  readonly at: { readonly point: Vec3 } | { readonly weights: Vec3 };
  /** Whether the ray met the back of the triangle, given the normal of its front in world space. */
  isBehind(front: Vec3): boolean;
}

export interface EngineModel<Mesh, Material, Texture> {
  /** It takes a bare texture as an item. */
  readonly scene: Omit<EngineScene<Mesh | Texture, Texture>, 'childrenOf'>;
  /** Those on or under the model's root that have UVs. */
  readonly meshes: readonly Mesh[];
  /** Those left out because one draw shows them many times, each with a sentence's start that says so. */
  readonly instanced: ReadonlyMap<Mesh, string>;
  readonly leftHanded: boolean;
  hasTangents(mesh: Mesh): boolean;
  materialsOf(mesh: Mesh): Material[];
  /** None if this kind of material has no such map. */
  slotOf(material: Material, map: string): MapSlot<Material> | undefined;
  textureAt(material: Material, path: string): Texture | undefined;
  /** A texture of RGBA bytes with an image of its own. It is sampled as `like` is, or else repeats. */
  createTexture(size: Size, settings: { like: Texture } | { srgb: boolean }): Promise<Texture>;
  /** Refuses meshes that cannot have materials of their own. */
  checkCopyable?(): void;
  /** Gives the meshes clones of their materials, with the same textures. Returns them by original. */
  cloneMaterials(): Map<Material, Material>;
  /** None for a miss. */
  hitOf(hit: object): ModelHit<Mesh> | undefined;
  /** None once the mesh has no geometry. */
  shapeOf(mesh: Mesh): Shape<Material> | undefined;
  samplingOf(texture: Texture): Sampling;
  normalFrameOf(mesh: Mesh, material: Material, texture: Texture): NormalFrame;
}
