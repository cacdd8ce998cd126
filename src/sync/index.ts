export { type SharedNode, shareNode } from './node.ts';
export type { ShareOptions, SurfaceShareOptions } from './options.ts';
export { RelayLink, type RelayProgress, type RelayProvider } from './relay-link.ts';
export { SharedSurface } from './surface.ts';
