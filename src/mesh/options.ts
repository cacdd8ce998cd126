// The arguments of `UvMesh`. docs/mesh.md describes them at length.

import type { ApplyOptions, Mask, Optional } from '../api/options.ts';
import type { Size } from '../common/rect.ts';
import type { Vector } from '../paint/options.ts';

export type { Vector };

export interface MeshPose {
  /** x, y and z of each vertex. */
  readonly positions: ArrayLike<number>;
  /** Only `fade` uses them. Without them each triangle fades as a whole. */
  readonly normals?: ArrayLike<number> | null | undefined;
}

export interface MeshData extends MeshPose {
  /** u and v of each vertex. 0, 0 is the texture's top left, as in glTF. */
  readonly uvs: ArrayLike<number>;
  /** Three for each triangle, counter-clockwise from its front. By default the vertices in order. */
  readonly indices?: ArrayLike<number> | null | undefined;
}

export type LayoutOptions = Optional<{
  /** By default the mesh's. */
  uvs: ArrayLike<number>;
  /** The range of triangles that use the texture. By default all. */
  first: number;
  count: number;
}>;

/** Another way for a mesh to lie on a texture: a second set of UVs, or the triangles of one material. */
export interface UvLayout {
  readonly first: number;
  readonly count: number;
}

export type PaddingOptions = Optional<{
  /** From `mesh.layout()`. By default all the triangles, with the mesh's UVs. */
  layout: UvLayout;
  /** Texels, up to 64. */
  padding: number;
}>;

export type IslandOptions = Size & PaddingOptions;

/** How a decal paints one map. `filter` is `linear` by default, and `padding` is 4. */
export type DecalStyle = PaddingOptions &
  Pick<
    ApplyOptions,
    | 'blend'
    | 'threshold'
    | 'opacity'
    | 'channels'
    | 'space'
    | 'mask'
    | 'clip'
    | 'from'
    | 'tint'
    | 'filter'
    | 'normalFormat'
    | 'as'
  >;

/** Where a decal lands: a box, which is seen from the side that `normal` points to. */
export interface DecalBox {
  /** The box's centre. */
  readonly position: Vector;
  readonly normal: Vector;
  /** Its side, or its width and height. A negative one of a pair mirrors the decal. */
  readonly size: number | readonly [number, number];
  /** By default the larger side. */
  readonly depth?: number | undefined;
  /** Where the decal's top points: by default +Y, or −Z if the normal lies along Y. */
  readonly up?: Vector | undefined;
  /** Radians, clockwise as the projector sees it. */
  readonly rotation?: number | undefined;
  /** The mesh's world matrix, by columns. With it, the box is in world space. */
  readonly transform?: ArrayLike<number> | undefined;
  /** Whether triangles in the box hide those behind them. True by default. */
  readonly occlude?: boolean | undefined;
  /** The angles from the normal, in radians, at which the decal starts to fade and is gone. */
  readonly fade?: readonly [start: number, end: number] | undefined;
}

export type ProjectOptions = DecalBox & DecalStyle;

/** One of a projection's maps, with the options in which it differs from the others. */
export interface DecalMapOf<Surface, Source = Mask> extends DecalStyle {
  readonly surface: Surface;
  readonly source: Source;
}

export type RaycastOptions = Optional<{
  /** The greatest distance. */
  far: number;
  /** Whether triangles are hit from behind too. */
  backFaces: boolean;
}>;

export interface MeshHit {
  readonly distance: number;
  readonly position: [number, number, number];
  /** That of the triangle's front. */
  readonly normal: [number, number, number];
  readonly uv: [number, number];
  readonly triangle: number;
}
