// Makes one self-contained GLB of a model and its files.

import { type Asset, bytesOfImage, loadAsset } from './buffers.ts';
import { type Bytes, bytesOf, GLB_TYPE, type Glb, parseGlb } from './container.ts';
import { itemOf, parseJson } from './json.ts';
import { type OnProgress, progressCounter } from './progress.ts';
import { addView, repack } from './repack.ts';
import type { BufferView, Gltf } from './schema.ts';
import { imageTypeOf, isGlb, mayBeModel, textOf } from './signature.ts';
import type { PackedModel } from './types.ts';
import { type InputFile, isDataUri, percentDecoded, resolveUris, segmentsOf } from './uri.ts';

/** Keys that tell glTF from other JSON, even in a file that is cut short. */
const GLTF_KEYS = /"asset"\s*:\s*\{|"(accessors|bufferViews)"\s*:/;

function outsideUris({ buffers = [], images = [] }: Gltf): string[] {
  const uris = [...buffers, ...images].flatMap(({ uri }) => (uri && !isDataUri(uri) ? [uri] : []));
  return [...new Set(uris)];
}

/** Gives each image that has a URI a buffer view instead. */
function embedImages(asset: Asset): Map<BufferView, Bytes> {
  const { json } = asset;
  const contents = new Map<BufferView, Bytes>();
  const viewByUri = new Map<string, number>();
  for (const [index, image] of (json.images ?? []).entries()) {
    if (!image.uri) continue;
    const bytes = bytesOfImage(asset, index);
    if (bytes.length === 0)
      throw new Error(`The model's image ${percentDecoded(image.uri)} is empty.`);
    image.bufferView = viewByUri.get(image.uri) ?? addView(json);
    image.mimeType = imageTypeOf(bytes) ?? image.mimeType ?? 'application/octet-stream';
    viewByUri.set(image.uri, image.bufferView);
    contents.set(itemOf(json.bufferViews, image.bufferView, 'buffer view'), bytes);
    delete image.uri;
  }
  return contents;
}

async function embedFiles(
  glb: Glb,
  resolved: ReadonlyMap<string, InputFile>,
  onProgress: OnProgress,
): Promise<Blob> {
  const total = [...resolved.values()].reduce((sum, { data }) => sum + data.size, 0);
  const advance = progressCounter(onProgress, total, [0.2, 0.9]);
  const files = new Map<string, Bytes>();
  for (const [uri, { data }] of resolved) {
    files.set(uri, await bytesOf(data));
    advance(data.size);
  }
  const asset = loadAsset(glb, files);
  return repack(asset, embedImages(asset));
}

function parseModel(bytes: Bytes): Glb | undefined {
  if (isGlb(bytes)) return parseGlb(bytes);
  const text = textOf(bytes);
  return GLTF_KEYS.test(text) ? { json: parseJson(text), binary: undefined } : undefined;
}

/** Of several models, it takes the first. */
export async function packFiles(
  files: readonly InputFile[],
  onProgress: OnProgress,
): Promise<PackedModel | undefined> {
  for (const file of files) {
    if (!(await mayBeModel(file.data))) continue;
    const bytes = await bytesOf(file.data);
    const glb = parseModel(bytes);
    if (!glb) continue;
    onProgress(0.2);
    const resolved = resolveUris(outsideUris(glb.json), file, files);
    // A copy, as a file on disk is read only when needed, and may have been overwritten by then.
    const data =
      isGlb(bytes) && resolved.size === 0
        ? new Blob([bytes], { type: GLB_TYPE })
        : await embedFiles(glb, resolved, onProgress);
    onProgress(1);
    return { name: segmentsOf(file.path).at(-1) ?? file.path, data };
  }
  return undefined;
}
