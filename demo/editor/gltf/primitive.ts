// A primitive's triangles and vertex attributes, however the file stores them.

import type { AccessorReader, Attribute } from './accessors.ts';
import type { Draco } from './decoders.ts';
import { type DracoMesh, decodeDraco } from './draco.ts';
import { refuseUnknownCompression } from './extensions.ts';
import { damaged } from './json.ts';
import type { Primitive } from './schema.ts';
import { compact, triangleList } from './topology.ts';

export class DecodedPrimitive {
  readonly json: Primitive;
  /** A triangle list. */
  readonly indices: Uint32Array;
  /** For each vertex, its number in the file. */
  readonly #vertices: Uint32Array;
  readonly #storedCount: number;
  readonly #reader: AccessorReader;
  readonly #dracoMesh: DracoMesh | undefined;

  constructor(primitive: Primitive, reader: AccessorReader, draco: Draco | undefined) {
    this.json = primitive;
    this.#reader = reader;
    this.#dracoMesh = draco && decodeDraco(draco, reader, primitive);
    const { bufferView, sparse } = reader.accessor(primitive.attributes.POSITION);
    if (!this.#dracoMesh && bufferView === undefined && !sparse) {
      refuseUnknownCompression(reader.asset.json);
    }
    const { values, size } = this.#stored('POSITION') as Attribute;
    this.#storedCount = values.length / size;
    this.indices = this.#dracoMesh?.indices ?? triangleList(this.#storedIndices(), primitive.mode);
    this.#vertices = compact(this.indices, this.#storedCount);
  }

  get vertexCount(): number {
    return this.#vertices.length;
  }

  /**
   * A new array of `size` numbers a vertex, with the morph targets added by their weights. Nothing if
   * the primitive lacks the attribute. An RGB colour gets an alpha of 1.
   */
  read(name: string, size: number, weights: readonly number[] = []): Float32Array | undefined {
    const stored = this.#stored(name);
    if (!stored) return undefined;
    const result = new Float32Array(this.vertexCount * size);
    if (stored.size < size) for (let i = size - 1; i < result.length; i += size) result[i] = 1;
    this.#add(name, stored, 1, result);
    for (const [i, target] of (this.json.targets ?? []).entries()) {
      if (!weights[i] || target[name] === undefined) continue;
      this.#add(name, this.#reader.attribute(target[name]), weights[i], result);
    }
    return result;
  }

  #add(name: string, { values, size }: Attribute, weight: number, result: Float32Array): void {
    const vertices = this.#vertices;
    const stride = result.length / vertices.length;
    if (size !== stride && !(name === 'COLOR_0' && size === 3)) {
      throw damaged(`a mesh's ${name} has ${size} numbers a vertex, and should have ${stride}`);
    }
    if (values.length < this.#storedCount * size) {
      throw damaged(`a mesh's ${name} has fewer vertices than its POSITION`);
    }
    for (let i = 0; i < vertices.length; i++) {
      for (let c = 0; c < size; c++) {
        result[i * stride + c] += weight * values[vertices[i] * size + c];
      }
    }
  }

  #stored(name: string): Attribute | undefined {
    const accessor = this.json.attributes[name];
    if (accessor === undefined) return undefined;
    return this.#dracoMesh?.attributes.get(name) ?? this.#reader.attribute(accessor);
  }

  #storedIndices(): Uint32Array {
    const { indices } = this.json;
    if (indices === undefined) return new Uint32Array(this.#storedCount).map((_, i) => i);
    return new Uint32Array(this.#reader.components(indices));
  }
}
