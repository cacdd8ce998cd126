export { type DecalMap, UvMesh } from './mesh.ts';
export type {
  DecalBox,
  DecalStyle,
  IslandOptions,
  LayoutOptions,
  MeshData,
  MeshHit,
  MeshPose,
  PaddingOptions,
  ProjectOptions,
  RaycastOptions,
  UvLayout,
  Vector,
} from './options.ts';
export { meshImageTipKernels, meshKernels, meshStrokeKernels } from './prepare.ts';
