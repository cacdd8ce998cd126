// Puts new image files into a model's JSON. No index changes, as an unknown extension may hold it.

import type { Bytes } from './container.ts';
import { SOURCE_EXTENSIONS } from './extensions.ts';
import { itemOf } from './json.ts';
import { sourcesOf } from './materials.ts';
import { References } from './references.ts';
import { addView } from './repack.ts';
import type { BufferView, Gltf, Texture } from './schema.ts';
import { imageTypeOf } from './signature.ts';
import { bytesOfDataUri } from './uri.ts';

/** A PNG of one texel. It holds the index of an image that is no longer used. */
const PLACEHOLDER =
  'data:;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

export class ImageWriter {
  /** The new files, by the buffer view that will hold each. */
  readonly contents = new Map<BufferView, Bytes>();
  readonly references: References;
  readonly #json: Gltf;

  constructor(json: Gltf) {
    this.#json = json;
    this.references = new References(json);
  }

  add(bytes: Bytes): number {
    this.#json.images ??= [];
    const index = this.#json.images.push({}) - 1;
    this.#store(index, bytes);
    return index;
  }

  /** Replaces an image in place. It becomes the only source of the textures that offered it. */
  replace(index: number, bytes: Bytes): void {
    const { textures = [] } = this.#json;
    const changed = textures.filter((texture) => sourcesOf(texture).includes(index));
    const stale = new Set(changed.flatMap(sourcesOf));
    const dropped = new Set(changed.flatMap((texture) => setOnlySource(texture, index)));
    this.#store(index, bytes);
    for (const image of textures.flatMap(sourcesOf)) stale.delete(image);
    for (const image of stale) {
      if (!this.references.isOnlyUsedBy(image, new Set())) continue;
      this.#store(image, bytesOfDataUri(PLACEHOLDER));
    }
    for (const name of dropped) undeclareIfUnused(this.#json, name);
  }

  #store(index: number, bytes: Bytes): void {
    const json = this.#json;
    const image = itemOf(json.images, index, 'image');
    if (image.bufferView === undefined || this.references.isViewShared(image.bufferView)) {
      image.bufferView = addView(json);
    }
    image.mimeType = imageTypeOf(bytes);
    delete image.uri;
    this.contents.set(itemOf(json.bufferViews, image.bufferView, 'buffer view'), bytes);
  }
}

/** Gives the names of the extensions that it removed. */
function setOnlySource(texture: Texture, image: number): string[] {
  const { extensions = {} } = texture;
  const names = Object.keys(extensions).filter((name) => extensions[name].source !== undefined);
  for (const name of names) delete extensions[name];
  if (Object.keys(extensions).length === 0) delete texture.extensions;
  texture.source = image;
  return names;
}

function undeclareIfUnused(json: Gltf, name: string): void {
  if (json.textures?.some(({ extensions }) => extensions?.[name])) return;
  // An image of the extension's type is valid only while it is declared, even if nothing shows it.
  const type = SOURCE_EXTENSIONS[name];
  const hasImage = type && json.images?.some(({ mimeType }) => mimeType === type);
  for (const list of ['extensionsRequired', 'extensionsUsed'] as const) {
    if (hasImage && list === 'extensionsUsed') continue;
    json[list] = json[list]?.filter((other) => other !== name);
    if (!json[list]?.length) delete json[list];
  }
}
