// Finds what uses an image or a buffer view. Unknown extensions are searched by glTF's conventions,
// and a false match costs no more than keeping an old image in the file.

import { forEachObject } from './json.ts';
import { sourcesOf } from './materials.ts';
import type { Gltf } from './schema.ts';

interface Found {
  /** Texture infos: objects with an `index`. */
  readonly infos: Record<string, unknown>[];
  readonly views: unknown[];
  /** Images that an extension names without a texture, such as a thumbnail or an environment map. */
  readonly images: unknown[];
}

function search(root: unknown): Found {
  const found: Found = { infos: [], views: [], images: [] };
  forEachObject(root, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (key === 'index') found.infos.push(object);
      else if (/bufferView$/i.test(key)) found.views.push(value);
      else if (/images?$/i.test(key)) found.images.push(value);
    }
  });
  return found;
}

export class References {
  readonly #json: Gltf;
  /** Outside materials and images. That is most of a large file, and no edit changes it. */
  readonly #elsewhere: Found;

  constructor(json: Gltf) {
    this.#json = json;
    this.#elsewhere = search({ ...json, materials: undefined, images: undefined });
  }

  /** Whether nothing shows an image but these texture infos. */
  isOnlyUsedBy(image: number, allowed: ReadonlySet<object | undefined>): boolean {
    const showing = new Set<unknown>();
    for (const [index, texture] of (this.#json.textures ?? []).entries()) {
      if (sourcesOf(texture).includes(image)) showing.add(index);
    }
    return [this.#elsewhere, search(this.#json.materials)].every(
      ({ infos, images }) =>
        !images.flat(2).includes(image) &&
        infos.every((info) => allowed.has(info) || !showing.has(info.index)),
    );
  }

  /** Whether anything uses a buffer view besides one image. */
  isViewShared(view: number): boolean {
    const { views } = search([this.#json.images, this.#json.materials]);
    return this.#elsewhere.views.includes(view) || views.filter((it) => it === view).length > 1;
  }
}
