// What the JSON of a .glb tells without a loader.

import type { Model } from '../document/snapshot.ts';

/** Where a .glb says how long it is, how long its JSON is, and where that starts. */
const LENGTH_AT = 8;
const JSON_LENGTH_AT = 12;
const JSON_AT = 20;

interface Material {
  readonly alphaMode?: string;
  readonly pbrMetallicRoughness?: { readonly baseColorTexture?: { readonly index: number } };
}

interface Texture {
  readonly source?: number;
  readonly extensions?: Readonly<Record<string, Texture | undefined>>;
}

interface Json {
  readonly extensionsRequired?: readonly string[];
  readonly buffers?: readonly { readonly uri?: string }[];
  readonly images?: readonly { readonly uri?: string }[];
  readonly materials?: readonly Material[];
  readonly textures?: readonly Texture[];
}

export async function jsonOf(file: Blob): Promise<Json> {
  const header = new DataView(await file.slice(0, JSON_AT).arrayBuffer());
  if (file.size < JSON_AT || header.getUint32(LENGTH_AT, true) > file.size) {
    throw new Error('The .glb file is cut short.');
  }
  return JSON.parse(
    await file.slice(JSON_AT, JSON_AT + header.getUint32(JSON_LENGTH_AT, true)).text(),
  );
}

/** The index, among the file's images, of a material's colour map. */
export function colourMapOf(
  { textures }: Json,
  material: Material | undefined,
): number | undefined {
  const map = material?.pbrMetallicRoughness?.baseColorTexture;
  const { source, extensions } = textures?.[map?.index ?? -1] ?? {};
  return (extensions?.EXT_texture_webp ?? extensions?.EXT_texture_avif)?.source ?? source;
}

/** Whether every material that shows the model's painted map is opaque. */
export async function ignoresAlpha({ data, image }: Model): Promise<boolean> {
  const json = await jsonOf(data);
  return (json.materials ?? [])
    .filter((material) => colourMapOf(json, material) === image)
    .every(({ alphaMode = 'OPAQUE' }) => alphaMode === 'OPAQUE');
}
