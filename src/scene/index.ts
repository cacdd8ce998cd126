export type { Message, Messages } from './messages.ts';
export { ApplyTextureNode, type ApplyTextureOptions } from './node.ts';
export type { SceneNode } from './tree.ts';
