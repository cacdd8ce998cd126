// Reads accessors: interleaved, sparse, quantised or compressed with meshopt. Only those that are
// asked for are decoded, so a fault in an animation does not stop the model from opening.

import { type Asset, bytesOfRange } from './buffers.ts';
import type { Bytes } from './container.ts';
import type { Meshopt } from './decoders.ts';
import { meshoptStreamOf } from './extensions.ts';
import { damaged, itemOf } from './json.ts';
import type { Accessor, MeshoptStream } from './schema.ts';

/** By `componentType`: the array that holds it, and the value that stands for 1 if it is normalised. */
const COMPONENT_TYPES = {
  5120: { array: Int8Array, one: 127 },
  5121: { array: Uint8Array, one: 255 },
  5122: { array: Int16Array, one: 32767 },
  5123: { array: Uint16Array, one: 65535 },
  5125: { array: Uint32Array, one: 2 ** 32 - 1 },
  5126: { array: Float32Array, one: 1 },
};

type ComponentType = (typeof COMPONENT_TYPES)[keyof typeof COMPONENT_TYPES];
export type Components = InstanceType<ComponentType['array']>;

const SIZES = new Map(Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }));

/** Bounds what a file can have allocated without holding the data for it. */
const MAX_DECODED_BYTES = 2 ** 30;

/** Elements of `size` numbers each. */
export interface Attribute {
  readonly values: Float32Array;
  readonly size: number;
}

export function componentTypeOf(code: number): ComponentType {
  const type: ComponentType | undefined = COMPONENT_TYPES[code as keyof typeof COMPONENT_TYPES];
  if (!type) throw damaged(`an accessor has the unknown component type ${code}`);
  return type;
}

export function toFloats(components: Components, accessor: Accessor): Float32Array {
  if (components instanceof Float32Array) return components;
  const floats = new Float32Array(components);
  if (!accessor.normalized) return floats;
  const { one } = componentTypeOf(accessor.componentType);
  for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1);
  return floats;
}

interface Layout {
  readonly bufferView?: number | undefined;
  readonly byteOffset?: number | undefined;
  readonly componentType: number;
  readonly count: number;
}

export class AccessorReader {
  readonly asset: Asset;
  readonly #meshopt: Meshopt | undefined;
  readonly #decodedViews = new Map<number, Bytes>();
  readonly #attributes = new Map<number, Attribute>();

  constructor(asset: Asset, meshopt: Meshopt | undefined) {
    this.asset = asset;
    this.#meshopt = meshopt;
  }

  accessor(index: number): Accessor {
    return itemOf(this.asset.json.accessors, index, 'accessor');
  }

  /** Callers share the array, and must not change it. */
  attribute(index: number): Attribute {
    let attribute = this.#attributes.get(index);
    if (!attribute) {
      const values = toFloats(this.components(index), this.accessor(index));
      attribute = { values, size: this.#sizeOf(index) };
      this.#attributes.set(index, attribute);
    }
    return attribute;
  }

  /** The numbers as they are stored. */
  components(index: number): Components {
    const accessor = this.accessor(index);
    const size = this.#sizeOf(index);
    const components = this.#gather(accessor, size, index);
    const { sparse, componentType } = accessor;
    if (!sparse) return components;
    const { count } = sparse;
    const places = this.#gather({ ...sparse.indices, count }, 1, index);
    const values = this.#gather({ ...sparse.values, componentType, count }, size, index);
    for (let i = 0; i < count; i++) {
      if (!(places[i] >= 0 && places[i] <= accessor.count - 1)) {
        throw damaged(`accessor ${index} has a sparse index past its end`);
      }
      for (let c = 0; c < size; c++) components[places[i] * size + c] = values[i * size + c];
    }
    return components;
  }

  #sizeOf(index: number): number {
    const { type } = this.accessor(index);
    const size = SIZES.get(type);
    if (!size) throw damaged(`accessor ${index} has the unexpected type ${type}`);
    return size;
  }

  /** Copies elements out of a buffer view, by bytes, since a file may not align them. */
  #gather(layout: Layout, size: number, accessor: number): Components {
    const { bufferView, byteOffset = 0, count } = layout;
    const { array } = componentTypeOf(layout.componentType);
    const width = size * array.BYTES_PER_ELEMENT;
    if (bufferView === undefined || count === 0) {
      if (count * width > MAX_DECODED_BYTES) throw damaged(`accessor ${accessor} is too long`);
      return new array(count * size);
    }
    const view = itemOf(this.asset.json.bufferViews, bufferView, 'buffer view');
    const stream = meshoptStreamOf(view);
    const source = stream ? this.#decode(bufferView, stream) : bytesOfRange(this.asset, view);
    const stride = view.byteStride || width;
    if (byteOffset + (count - 1) * stride + width > source.length) {
      throw damaged(`accessor ${accessor} runs past the end of its buffer view`);
    }
    const packed = new Uint8Array(count * width);
    if (stride === width) packed.set(source.subarray(byteOffset, byteOffset + packed.length));
    else {
      for (let from = byteOffset, to = 0; to < packed.length; from += stride) {
        for (let b = 0; b < width; b++) packed[to++] = source[from + b];
      }
    }
    return new array(packed.buffer);
  }

  #decode(view: number, stream: MeshoptStream): Bytes {
    const cached = this.#decodedViews.get(view);
    if (cached) return cached;
    const { count, byteStride, mode, filter } = stream;
    const source = bytesOfRange(this.asset, stream);
    if (count * byteStride > MAX_DECODED_BYTES) throw damaged(`buffer view ${view} is too long`);
    const bytes = new Uint8Array(count * byteStride);
    try {
      (this.#meshopt as Meshopt).decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
    } catch {
      throw damaged(`the meshopt data of buffer view ${view} cannot be decoded`);
    }
    this.#decodedViews.set(view, bytes);
    return bytes;
  }
}
