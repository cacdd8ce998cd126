// What the node's messages do to its settings and its texture, apart from how they arrive.

import { stateOf } from '../api/editable.ts';
import { type Editable, runtimeOf } from '../api/patcher.ts';
import type { Saved } from '../api/saved.ts';
import { type Source, texelsOf } from '../api/source.ts';
import { checkPairing } from '../check/mixing.ts';
import { PatchError } from '../common/errors.ts';
import { clamp } from '../common/numbers.ts';
import { Original } from './original.ts';

export interface File {
  readonly name: string;
  readonly source: Source;
  readonly components: number;
}

export interface Settings {
  readonly file: File | undefined;
  readonly x: number;
  readonly y: number;
  readonly blend: boolean;
  readonly threshold: number;
  readonly clean: boolean;
}

export const DEFAULTS: Settings = {
  file: undefined,
  x: 0,
  y: 0,
  blend: false,
  threshold: 255,
  clean: false,
};

/** Changes some settings, and then maybe the texture. */
export interface Action {
  readonly changes: Partial<Settings>;
  readonly effect?: 'apply' | 'restore' | 'restore-whole' | undefined;
}

/** The first texel of an image whose centre is at a position from −0.5 to 0.5. */
const firstTexel = (position: number, texture: number, image: number): number =>
  clamp(Math.floor((position + 0.5) * texture - image / 2), -(2 ** 31), 2 ** 31);

export class Stamper {
  settings: Settings = DEFAULTS;
  #texture: { readonly surface: Editable; readonly original: Original } | undefined;
  /** What the last apply covered. */
  #covered: Saved | undefined;

  get surface(): Editable | undefined {
    return this.#texture?.surface;
  }

  /** Takes a surface as it is now for the original. */
  attach(surface: Editable): void {
    const original = new Original(runtimeOf(surface.patcher), stateOf(surface));
    this.detach();
    this.#texture = { surface, original };
  }

  detach(): void {
    this.forgetLastApply();
    this.#texture?.original.close();
    this.#texture = undefined;
  }

  forgetLastApply(): void {
    this.#covered?.destroy();
    this.#covered = undefined;
  }

  /** Why an apply would be refused, if it would. */
  faultOfApply({ file }: Settings): PatchError | undefined {
    const { surface } = this;
    if (!file)
      return new PatchError('wrong-state', 'There is no image to apply. Send "file name" first.');
    if (!surface) {
      const message =
        'The target has no texture to apply to. Give it, or one of its children, a texture.';
      return new PatchError('wrong-state', message);
    }
    if (file.components === surface.components) return undefined;
    return new PatchError(
      'format-mismatch',
      `The image "${file.name}" has ${file.components} components and the texture has ${surface.components}; they must match. Override one: pass { components: ${surface.components} } to createSource, or { components: ${file.components} } where the surface is made.`,
    );
  }

  /** An action that throws has changed nothing. */
  perform({ changes, effect }: Action): void {
    const settings = { ...this.settings, ...changes };
    if (effect === 'apply') this.#apply(settings);
    else if (effect) this.#restore(settings.clean || effect === 'restore-whole');
    this.settings = settings;
  }

  #apply(settings: Settings): void {
    const fault = this.faultOfApply(settings);
    if (fault) throw fault;
    const surface = this.surface as Editable;
    const { source } = settings.file as File;
    checkPairing(texelsOf(source).format, stateOf(surface).checkWritable().format);

    const { width, height } = source;
    const x = firstTexel(settings.x, surface.width, width);
    const y = surface.height - height - firstTexel(settings.y, surface.height, height);
    const blend = settings.blend && surface.components === 4 ? 'threshold' : 'replace';
    if (settings.clean) this.#restore(true);
    this.forgetLastApply();
    this.#covered = surface.save({ x, y, width, height });
    surface.apply(source, { x, y, blend, threshold: settings.threshold });
  }

  #restore(whole: boolean): void {
    if (!this.#texture) return;
    const { surface, original } = this.#texture;
    stateOf(surface).checkWritable();
    if (whole) original.restore();
    else if (this.#covered) surface.restore(this.#covered);
    this.forgetLastApply();
  }
}
