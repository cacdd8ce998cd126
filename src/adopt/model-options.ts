// The arguments and the result of `adoptModel`. docs/engines.md describes them at length.

import type { Optional } from '../api/options.ts';
import type { Editable, Patcher, Surface } from '../api/patcher.ts';
import type { Source } from '../api/source.ts';
import type { DecalBox, DecalStyle } from '../mesh/options.ts';

/** A kind of map, whatever the material calls it, or the name of any other property with a texture. */
export type MapName =
  'color' | 'normal' | 'roughness' | 'metalness' | 'emissive' | 'occlusion' | (string & {});

export type ModelOptions = Optional<{
  /** The maps that will take decals. `['color']` by default. */
  maps: readonly MapName[];
  /** The side, in texels, of a new map for each material that lacks one. By default none is made. */
  create: number;
  /** Gives the model its own materials and its own copies of the maps, as a clone needs. */
  copy: boolean;
  /** `patcherFor(renderer)` by default. */
  patcher: Patcher;
}>;

/** What one map gets: an image, or an image with the way to paint it. */
export type MapDecal =
  Source | Editable | (Omit<DecalStyle, 'layout'> & { readonly source: Source | Editable });

export type Decals = { readonly [map in MapName]?: MapDecal | undefined };

/** The decal's box, in world space. It is centred on the hit, and faces as the hit triangle does. */
export type HitBox = Omit<DecalBox, 'position' | 'normal' | 'transform'> &
  Optional<Pick<DecalBox, 'normal'>>;

/** A model whose maps take decals. */
export interface AdoptedModel<Hit> {
  readonly patcher: Patcher;
  /** One for each image of the model's maps, as for a `History`. */
  readonly surfaces: readonly Surface[];
  /** Prepares the meshes and compiles the kernels, so that the first decal does not wait for that. */
  prepare(): Promise<void>;
  /** Records a decal on each map at a hit. False for a miss, or a hit on another model. */
  project(hit: Hit | null | undefined, decals: Decals, box: HitBox): boolean;
  /** Releases all the surfaces. The decals stay. */
  release(): Promise<void>;
}
