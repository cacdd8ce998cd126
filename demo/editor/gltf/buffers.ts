// The bytes behind a model's buffers, buffer views and images.

import type { Bytes, Glb } from './container.ts';
import { refuseUnknownCompression } from './extensions.ts';
import { damaged, itemOf } from './json.ts';
import type { ByteRange, Gltf } from './schema.ts';
import { bytesOfDataUri, isDataUri, missingFiles, percentDecoded } from './uri.ts';

export interface Asset {
  readonly json: Gltf;
  /** By index. A buffer has no bytes if it only stands for what meshopt decodes. */
  readonly buffers: readonly (Bytes | undefined)[];
  /** The outside files, by URI. */
  readonly files: ReadonlyMap<string, Bytes>;
}

function bytesOfUri(uri: string, files: Asset['files']): Bytes {
  const bytes = isDataUri(uri) ? bytesOfDataUri(uri) : files.get(uri);
  if (!bytes) throw missingFiles([uri]);
  return bytes;
}

export function loadAsset({ json, binary }: Glb, files: Asset['files'] = new Map()): Asset {
  const buffers = (json.buffers ?? []).map(({ uri, byteLength }, index) => {
    const bytes = uri ? bytesOfUri(uri, files) : index === 0 ? binary : undefined;
    if (!bytes || bytes.length >= byteLength) return bytes;
    const name = uri && !isDataUri(uri) ? percentDecoded(uri) : `buffer ${index}`;
    throw damaged(`${name} is cut short, at ${bytes.length} of its ${byteLength} bytes`);
  });
  return { json, buffers, files };
}

export function bytesOfRange({ json, buffers }: Asset, range: ByteRange): Bytes {
  const { buffer, byteOffset = 0, byteLength } = range;
  itemOf(json.buffers, buffer, 'buffer');
  const bytes = buffers[buffer];
  if (!bytes) {
    refuseUnknownCompression(json);
    throw damaged(`buffer ${buffer} has no data`);
  }
  if (byteOffset + byteLength > bytes.length) {
    throw damaged(`a buffer view runs past the end of buffer ${buffer}`);
  }
  return bytes.subarray(byteOffset, byteOffset + byteLength);
}

export const bytesOfView = (asset: Asset, index: number): Bytes =>
  bytesOfRange(asset, itemOf(asset.json.bufferViews, index, 'buffer view'));

export function bytesOfImage(asset: Asset, index: number): Bytes {
  const { uri, bufferView } = itemOf(asset.json.images, index, 'image');
  if (bufferView !== undefined) return bytesOfView(asset, bufferView);
  return uri ? bytesOfUri(uri, asset.files) : new Uint8Array();
}
