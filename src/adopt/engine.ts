// All that adopting needs to know of an engine. Each engine entry implements these.

import type { SourceImage } from '../api/options.ts';
import type { FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';

/** A GPU texture that the engine owns and draws with. */
export interface EngineTexture {
  readonly texture: GPUTexture;
  /** Whether it holds the image's last row first. */
  readonly flipped: boolean;
  /** Whether its colour is multiplied by its alpha. */
  readonly premultiplied: boolean;
}

/** A surface's texels, in the row order of the engine's image. */
export interface Edited extends Size {
  readonly device: GPUDevice;
  readonly data: Texels;
  readonly format: FormatInfo;
}

/** Where a hit lands: in the coordinates that the sampler gets, and how that wraps them. */
export interface Sample {
  readonly u: number;
  readonly v: number;
  readonly wrapU: GPUAddressMode;
  readonly wrapV: GPUAddressMode;
  /** That of the texture which is sampled. */
  readonly flipped: boolean;
}

/** One loaded image of an engine, which any number of its textures may show. */
export interface EngineImage<Item = never, Texture = never> {
  readonly label: string;
  /** The decoded image with straight alpha, where the engine keeps one. */
  readonly decoded: SourceImage | undefined;
  /** Looks around an object for more textures that show the image. */
  join?(item: Item): void;
  /** Has `sample` follow these slots from now on, where an image can be in several. */
  follow?(slots: readonly string[], texture: Texture): void;
  /** Has the engine upload the image if it has yet to. */
  upload(): EngineTexture;
  /** The image's GPU textures at this moment. */
  gpuTextures(): EngineTexture[];
  /** Whether any of them has, or will have, mips. */
  readonly mips: boolean;
  /** Calls `overwritten` whenever the engine uploads the image, until `detach`. */
  attach(overwritten: (theirs: EngineTexture) => void): void;
  detach(): void;
  /** Makes these texels the image that the engine uploads from now on, where it keeps one. */
  readonly keep: ((edited: Edited) => Promise<void>) | undefined;
  /** Nothing if the hit missed, or is on something that does not show the image, in `slot` if given. */
  sample(hit: object, slot?: string): Sample | undefined;
}

/** An engine with one renderer. */
export interface EngineScene<Item, Texture> {
  /** The renderer's device, once it has one. */
  device(): GPUDevice | Promise<GPUDevice>;
  childrenOf(item: Item): Iterable<Item>;
  /** The slot that was chosen, or those that may hold a colour map. */
  readonly slots: readonly string[];
  /** An object's texture in the chosen slot. */
  textureOf(item: Item): Texture | undefined;
  /** What `textureOf` looks for, for a message. */
  readonly wanted: string;
  /** Waits for a texture or refuses it. Gives what identifies its image. */
  ready(texture: Texture): object | Promise<object>;
  /** Changes nothing. */
  imageOf(texture: Texture, item: Item): EngineImage<Item, Texture>;
}
