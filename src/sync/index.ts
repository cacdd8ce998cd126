export { type SharedNode, shareNode } from './node.ts';
export type { ShareOptions, SurfaceShareOptions } from './options.ts';
export { SharedSurface } from './surface.ts';
