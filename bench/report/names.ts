// The contenders, as results name them.

export const OURS = 'texpatch';
export const NO_HISTORY = 'texpatch, no history';
export const NO_MIPS = 'texpatch, no mips';
export const BARE_COPY = 'bare copy';
export const STORE_ONLY = 'store only';
export const COPIES = 'copy per patch';
export const DISPATCHES = 'dispatch per patch';
export const QUADS = 'instanced quads';
export const THREE = 'three.js';
export const THREE_MIPS = 'three.js, automatic mips';
export const DECAL_GEOMETRY = 'DecalGeometry';
export const UV_SPACE = 'MeshUVSpaceRenderer';
export const PIXI = 'PixiJS particles';
export const CANVAS = 'Canvas 2D';
export const LOOP = 'typed-array loop';
