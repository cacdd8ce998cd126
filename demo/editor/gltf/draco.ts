// Decodes a primitive that is compressed with KHR_draco_mesh_compression.

import type { DataType } from 'draco3dgltf';
import { type AccessorReader, type Attribute, componentTypeOf, toFloats } from './accessors.ts';
import { bytesOfView } from './buffers.ts';
import type { Draco } from './decoders.ts';
import { damaged } from './json.ts';
import type { Primitive } from './schema.ts';

export interface DracoMesh {
  readonly indices: Uint32Array;
  readonly attributes: ReadonlyMap<string, Attribute>;
}

const dataTypeOf = (draco: Draco, componentType: number): DataType =>
  ({
    5120: draco.DT_INT8,
    5121: draco.DT_UINT8,
    5122: draco.DT_INT16,
    5123: draco.DT_UINT16,
    5125: draco.DT_UINT32,
  })[componentType] ?? draco.DT_FLOAT32;

/** Lets the decoder fill some of its memory, and copies that out. */
function readBack(draco: Draco, length: number, fill: (pointer: number) => void): ArrayBuffer {
  const pointer = draco._malloc(length);
  try {
    fill(pointer);
    return draco.HEAPU8.slice(pointer, pointer + length).buffer;
  } finally {
    draco._free(pointer);
  }
}

/** Gives nothing for a primitive that is not compressed. */
export function decodeDraco(
  draco: Draco,
  reader: AccessorReader,
  primitive: Primitive,
): DracoMesh | undefined {
  const extension = primitive.extensions?.KHR_draco_mesh_compression;
  if (!extension) return undefined;
  const failure = `the Draco data of buffer view ${extension.bufferView} cannot be decoded`;
  const bytes = bytesOfView(reader.asset, extension.bufferView);
  const [decoder, buffer, mesh] = [
    new draco.Decoder(),
    new draco.DecoderBuffer(),
    new draco.Mesh(),
  ];
  try {
    buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
    if (!decoder.DecodeBufferToMesh(buffer, mesh).ok()) throw damaged(failure);
    const attributes = new Map<string, Attribute>();
    for (const [name, id] of Object.entries(extension.attributes)) {
      if (!Object.hasOwn(primitive.attributes, name)) continue;
      const accessor = reader.accessor(primitive.attributes[name]);
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (!(attribute as { ptr?: number }).ptr) throw damaged(`its Draco data lacks ${name}`);
      const size = attribute.num_components();
      const { array } = componentTypeOf(accessor.componentType);
      const length = mesh.num_points() * size * array.BYTES_PER_ELEMENT;
      const type = dataTypeOf(draco, accessor.componentType);
      const data = readBack(draco, length, (pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, length, pointer),
      );
      attributes.set(name, { values: toFloats(new array(data), accessor), size });
    }
    const length = mesh.num_faces() * 3 * Uint32Array.BYTES_PER_ELEMENT;
    const indices = readBack(draco, length, (pointer) =>
      decoder.GetTrianglesUInt32Array(mesh, length, pointer),
    );
    return { indices: new Uint32Array(indices), attributes };
  } catch (error) {
    // On some damaged data, the decoder traps or throws a C++ exception, which is no Error.
    const crashed = error instanceof WebAssembly.RuntimeError || !(error instanceof Error);
    throw crashed ? damaged(failure) : error;
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}
