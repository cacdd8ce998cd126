// All that texpatch needs to know of an engine's scene.

import type { Patcher, Surface } from '../api/patcher.ts';

/** One object of a scene. The engine entries make these with `sceneOf`; any engine can. */
export interface SceneNode<Item = unknown> {
  /** The engine's own object. */
  readonly item: Item;
  children(): Iterable<SceneNode<Item>>;
  hasTexture(): boolean;
  /** Makes its texture patchable, by a surface of this patcher. */
  adopt(patcher: Patcher): Surface | Promise<Surface>;
}

/**
 * Searches depth first, parents before their children. The last textured object wins; with `select`,
 * the first that it accepts.
 */
export function findTextured<Item>(
  root: SceneNode<Item>,
  select?: (item: Item) => boolean,
): SceneNode<Item> | undefined {
  let last: SceneNode<Item> | undefined;
  const seen = new Set<unknown>();
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    // A scene may use one object in several places.
    if (seen.has(node.item ?? node)) continue;
    seen.add(node.item ?? node);
    if (node.hasTexture()) {
      if (select?.(node.item)) return node;
      last = node;
    }
    for (const child of [...node.children()].reverse()) stack.push(child);
  }
  return select ? undefined : last;
}
