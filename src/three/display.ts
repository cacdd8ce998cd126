// Shows a surface that exists already, in place of a texture's image.

import {
  FloatType,
  HalfFloatType,
  type Intersection,
  type Object3D,
  RedFormat,
  RGBAFormat,
  RGFormat,
  Texture,
  UnsignedByteType,
  type WebGPURenderer,
} from 'three/webgpu';
import { type TexelPosition, texelUnder, type Uv } from '../adopt/texel.ts';
import { type MirrorTarget, TextureMirror } from '../adopt/texture-mirror.ts';
import { noMoreOptions } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { ThreeImage } from './image.ts';
import { texturesAround } from './textures.ts';

/** What `show` gives. It ends with its surface, or when another is shown in its place. */
export interface Display {
  /** The surface's texel under a raycast hit or a UV. None for a miss, or where it does not show. */
  texelAt(hit: Intersection | Uv | null | undefined): TexelPosition | undefined;
  /** Gives the object its own image back. The surface stays as it is. */
  destroy(): void;
}

export interface Showing {
  readonly runtime: Runtime;
  readonly state: SurfaceState;
  readonly slots: readonly string[];
  readonly maxSize: number;
  readonly upsideDown: boolean;
}

type Settings = Partial<Record<keyof Texture, unknown>>;

/** By the blank image that stands in for the textures' own. */
const displays = new WeakMap<Texture['source'], Display>();

export const isShowing = (texture: Texture): boolean => displays.has(texture.source);

function levelWithin({ state, maxSize }: Showing): number {
  const level = state.levels.findIndex(({ width, height }) => Math.max(width, height) <= maxSize);
  if (level >= 0) return level;
  const message = `The surface "${state.label}" is ${state.width}×${state.height}, and at most ${maxSize} a side can be shown. Create it with mips: true, to have a smaller level shown.`;
  throw new PatchError('limit', message);
}

function layoutOf({ channels, float, bytes }: FormatInfo): Settings {
  const floats = bytes / channels === 2 ? HalfFloatType : FloatType;
  return {
    format: [RedFormat, RGFormat][channels - 1] ?? RGBAFormat,
    type: float ? floats : UnsignedByteType,
    internalFormat: null,
  };
}

/** three.js fixes a texture's size and format until it is disposed. Returns the former settings. */
function change(texture: Texture, settings: Settings): Settings {
  const names = Object.keys(settings) as (keyof Texture)[];
  const former = Object.fromEntries(names.map((name) => [name, texture[name]]));
  texture.dispose();
  Object.assign(texture, settings);
  // Version 0 is what marks a texture as still waiting for its image.
  if (texture.image) texture.needsUpdate = true;
  else Object.assign(texture, { version: 0 });
  return former;
}

export function display(
  renderer: WebGPURenderer,
  object: Object3D,
  texture: Texture,
  showing: Showing,
): Display {
  const { runtime, state, slots, upsideDown } = showing;
  const level = levelWithin(showing);
  displays.get(texture.source)?.destroy();

  // Without ready data, three.js makes the GPU textures and uploads nothing.
  const { width, height } = state.levels[level];
  const { source } = new Texture({ width, height });
  source.dataReady = false;
  const sharing = new Set(texturesAround(object).filter((it) => it.source === texture.source));
  const undo = [...sharing].map((it): [Texture, Settings] => {
    const generateMipmaps =
      state.levels.length > level + 1 && (it.generateMipmaps || it.mipmaps.length > 1);
    const mips = { generateMipmaps, mipmaps: [], mipmapsAutoUpdate: false };
    return [it, change(it, { source, ...layoutOf(state.format), ...mips })];
  });

  const image = new ThreeImage(renderer, texture, object, slots);
  image.upload();
  const target: MirrorTarget = { image, upsideDown, level };
  const mirror = new TextureMirror(runtime, state, target);
  mirror.resend();

  const shown: Display = {
    texelAt(hit, ...surplus: []) {
      noMoreOptions('texelAt', surplus);
      if (displays.has(source)) return texelUnder(target, state, hit);
      throw new PatchError('destroyed', 'The display has ended. Call show() again.');
    },
    destroy(...surplus: []) {
      noMoreOptions('destroy', surplus);
      if (!displays.delete(source)) return;
      state.onDestroy.delete(shown.destroy);
      mirror.stop();
      for (const [it, former] of undo) if (it.source === source) change(it, former);
    },
  };
  displays.set(source, shown);
  state.onDestroy.add(shown.destroy);
  return shown;
}
