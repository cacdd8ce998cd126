import type { Document, Primitive } from '@gltf-transform/core';
import type { BufferGeometry } from 'three/webgpu';

/** An indexed geometry of three.js, with its normals and UVs, in the document's first buffer. */
export function primitiveOf(document: Document, { attributes, index }: BufferGeometry): Primitive {
  const [buffer] = document.getRoot().listBuffers();
  const accessor = (type: 'SCALAR' | 'VEC2' | 'VEC3', array: unknown) =>
    document
      .createAccessor()
      .setType(type)
      .setArray(array as Float32Array<ArrayBuffer>)
      .setBuffer(buffer);
  return document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array))
    .setAttribute('TEXCOORD_0', accessor('VEC2', attributes.uv.array))
    .setIndices(accessor('SCALAR', index?.array));
}
