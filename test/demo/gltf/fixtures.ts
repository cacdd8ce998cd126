// Small glTF models for tests. Each builder gives the bytes of a .glb, unless it says otherwise.

import { readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { PNG } from 'pngjs';

export const UNKNOWN_EXTENSION = 'TEST_unknown';

/** A PNG of one colour. */
export function solidPng(rgba, side = 8) {
  const png = new PNG({ width: side, height: side });
  png.data.fill(Buffer.from(rgba));
  return PNG.sync.write(png);
}

/** The colours of the quarters of `ktx2Image`, in rows from the top. */
export const KTX2_QUARTERS = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 128],
];

/** 16 × 8 texels with mips, made with ktx2-encoder 0.6.0: `etc1s`, or `uastc` with Zstandard. */
export const ktx2Image = (encoding = 'uastc') =>
  readFileSync(new URL(`${encoding}.ktx2`, import.meta.url));

const padded = (bytes, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export function joinGlb(json, binary) {
  const chunk = (type, data) => [words(data.length), Buffer.from(type), data];
  const body = Buffer.concat([
    ...chunk(
      'JSON',
      padded(Buffer.from(typeof json === 'string' ? json : JSON.stringify(json)), 32),
    ),
    ...(binary?.length ? chunk('BIN\0', padded(binary)) : []),
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

export function splitGlb(bytes) {
  const glb = Buffer.from(bytes);
  const end = 20 + glb.readUInt32LE(12);
  const binary = glb.subarray(end + 8);
  /** The bytes of a buffer view, or of a meshopt stream. */
  const slice = ({ byteOffset = 0, byteLength }) =>
    binary.subarray(byteOffset, byteOffset + byteLength);
  const json = JSON.parse(glb.subarray(20, end).toString());
  const image = (index) => slice(json.bufferViews[json.images[index].bufferView]);
  return { json, binary, slice, image };
}

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

/** Writes JSON and bytes directly, so that it can make what a library would refuse or tidy away. */
export class ModelBuilder {
  json = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [] }] };
  binary = Buffer.alloc(0);

  /** Goes on from an existing .glb. */
  static from(glb) {
    const { json, binary } = splitGlb(glb);
    return Object.assign(new ModelBuilder(), { json, binary });
  }

  add(list, item) {
    this.json[list] ??= [];
    return this.json[list].push(item) - 1;
  }

  use(extension, { required = false } = {}) {
    for (const list of ['extensionsUsed', ...(required ? ['extensionsRequired'] : [])]) {
      if (!this.json[list]?.includes(extension)) this.add(list, extension);
    }
  }

  view({ buffer, byteOffset: from, byteLength }, fields = {}) {
    const byteOffset = this.binary.length;
    this.binary = padded(Buffer.concat([this.binary, Buffer.from(buffer, from, byteLength)]));
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength, ...fields });
  }

  accessor(values, size, fields = {}) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const bound = (pick) =>
      Array.from({ length: size }, (_, c) =>
        array.reduce((best, value, i) => (i % size === c ? pick(best, value) : best), array[c]),
      );
    return this.add('accessors', {
      bufferView: this.view(array),
      componentType: COMPONENT_TYPES[array.constructor.name],
      count: array.length / size,
      type: TYPES[size],
      ...(array.every(Number.isFinite) && { min: bound(Math.min), max: bound(Math.max) }),
      ...fields,
    });
  }

  image(bytes, mimeType = 'image/png') {
    return this.add('images', { bufferView: this.view(bytes), mimeType });
  }

  /** Gives a texture info. */
  texture(bytes, fields = {}) {
    return { index: this.add('textures', { source: this.image(bytes), ...fields }) };
  }

  /** A primitive: a unit square that faces +Z, with its lower left corner at `x`. */
  quad({ x = 0, uvs = true, normals = true, attributes = {}, ...fields } = {}) {
    return {
      attributes: {
        POSITION: this.accessor([x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0], 3),
        ...(normals && { NORMAL: this.accessor([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1], 3) }),
        ...(uvs && { TEXCOORD_0: this.accessor([0, 1, 1, 1, 1, 0, 0, 0], 2) }),
        ...attributes,
      },
      indices: this.accessor(Uint16Array.of(0, 1, 2, 0, 2, 3), 1),
      ...fields,
    };
  }

  /** Adds a node to the scene, with a mesh of these primitives. */
  show(primitives, fields = {}) {
    const node = this.add('nodes', { mesh: this.add('meshes', { primitives }), ...fields });
    this.json.scenes[0].nodes.push(node);
    return node;
  }

  glb() {
    this.json.buffers ??= [{}];
    this.json.buffers[0].byteLength = this.binary.length;
    return joinGlb(this.json, this.binary);
  }
}

/** The .glb of what `fill` adds to a builder. */
export function buildModel(fill, builder = new ModelBuilder()) {
  fill(builder);
  return builder.glb();
}

function riggedQuads(b) {
  const packed = b.texture(solidPng([255, 128, 0, 255]));
  b.add('materials', {
    name: 'Body',
    pbrMetallicRoughness: {
      baseColorTexture: b.texture(solidPng([200, 40, 40, 255], 64)),
      metallicRoughnessTexture: packed,
    },
    occlusionTexture: { ...packed },
    normalTexture: b.texture(solidPng([128, 128, 255, 255])),
  });
  b.add('materials', {
    name: 'Trim',
    pbrMetallicRoughness: {
      baseColorTexture: b.texture(solidPng([40, 40, 200, 255], 32)),
      metallicFactor: 0,
      roughnessFactor: 0.5,
    },
  });
  const quads = [-1, 0].map((x, material) => {
    const JOINTS_0 = b.accessor(Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0), 4);
    const WEIGHTS_0 = b.accessor([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], 4);
    return b.quad({ x, material, attributes: { JOINTS_0, WEIGHTS_0 } });
  });
  const tip = b.add('nodes', { name: 'Tip', translation: [0, 1, 0] });
  const root = b.add('nodes', { name: 'Root', children: [tip] });
  b.json.scenes[0].nodes.push(root);
  const lift = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  const inverseBindMatrices = b.accessor([...lift(0), ...lift(-1)], 16);
  const skin = b.add('skins', { joints: [root, tip], inverseBindMatrices });
  b.show(quads, { skin, extras: { note: 'kept' } });
  b.add('animations', {
    name: 'Sway',
    samplers: [{ input: b.accessor([0, 1], 1), output: b.accessor([0, 1, 0, 0.5, 1, 0], 3) }],
    channels: [{ sampler: 0, target: { node: tip, path: 'translation' } }],
  });
}

function unknownExtension(b) {
  b.use(UNKNOWN_EXTENSION);
  b.json.extensions = { [UNKNOWN_EXTENSION]: { bufferView: b.view(Buffer.from('unknown')) } };
  b.json.materials[0].extensions = { [UNKNOWN_EXTENSION]: { sparkle: 3 } };
}

/**
 * Two unit squares that face +Z, with a skin, an animation and an unknown extension. Each spans the
 * whole of UV space. "Body" (x from −1 to 0) has a red 64² colour map, and 8² normal and
 * occlusion-roughness-metalness maps. "Trim" (x from 0 to 1) has only a blue 32² colour map.
 */
export const riggedModel = () =>
  buildModel(unknownExtension, ModelBuilder.from(buildModel(riggedQuads)));

async function compress(glb, Extension, options) {
  await MeshoptEncoder.ready;
  const io = new NodeIO().registerExtensions([Extension]).registerDependencies({
    'draco3d.encoder': await draco.createEncoderModule(),
    'meshopt.encoder': MeshoptEncoder,
  });
  const document = await io.readBinary(glb);
  document.createExtension(Extension).setRequired(true).setEncoderOptions(options);
  return buildModel(unknownExtension, ModelBuilder.from(await io.writeBinary(document)));
}

/** A promise of `riggedModel`, or of another model, with Draco geometry. */
export const dracoModel = (glb = buildModel(riggedQuads)) =>
  compress(glb, KHRDracoMeshCompression, {});

/** A promise of `riggedModel`, or of another model, with meshopt streams and a fallback buffer. */
export const meshoptModel = (glb = buildModel(riggedQuads)) =>
  compress(glb, EXTMeshoptCompression, { method: EXTMeshoptCompression.EncoderMethod.FILTER });

/** `riggedModel`, whose "Trim" has `ktx2Image` as its colour map. `fallback` keeps the PNG too. */
export const ktx2Model = ({ encoding = 'uastc', fallback = false } = {}) =>
  buildModel((b) => {
    const texture =
      b.json.textures[b.json.materials[1].pbrMetallicRoughness.baseColorTexture.index];
    texture.extensions = {
      KHR_texture_basisu: { source: b.image(ktx2Image(encoding), 'image/ktx2') },
    };
    if (!fallback) delete texture.source;
    b.use('KHR_texture_basisu', { required: !fallback });
  }, ModelBuilder.from(riggedModel()));

/** A model as a .gltf with its files: `{ [path]: bytes }`, with "model.gltf" first. */
export function gltfWithFiles(glb = riggedModel()) {
  const { json, binary, image } = splitGlb(glb);
  const files = { 'model data.bin': binary };
  json.buffers[0].uri = 'model%20data.bin';
  json.images = json.images.map(({ mimeType }, i) => {
    const path = `textures/map ${i}.${mimeType.split('/')[1]}`;
    files[path] = image(i);
    return { uri: encodeURI(path) };
  });
  return { 'model.gltf': Buffer.from(JSON.stringify(json)), ...files };
}

/** A unit sphere of exactly so many triangles, with one material and a grey colour map. */
export function sphereModel(triangles, { mapSide = 64 } = {}) {
  const rows = Math.max(Math.round(Math.sqrt(triangles / 4)), 2);
  const columns = Math.ceil(triangles / rows / 2);
  const [positions, uvs, indices] = [[], [], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [u, v] = [column / columns, row / rows];
      const [radius, angle] = [Math.sin(v * Math.PI), u * 2 * Math.PI];
      positions.push(-radius * Math.sin(angle), Math.cos(v * Math.PI), -radius * Math.cos(angle));
      uvs.push(u, v);
      const [above, below] = [row, row + 1].map((it) => it * (columns + 1) + column);
      if (row === rows || column === columns) continue;
      indices.push(above, below, below + 1, above, below + 1, above + 1);
    }
  }
  return buildModel((b) => {
    const baseColorTexture = b.texture(solidPng([128, 128, 128, 255], mapSide));
    const attributes = {
      POSITION: b.accessor(positions, 3),
      NORMAL: b.accessor(positions, 3),
      TEXCOORD_0: b.accessor(uvs, 2),
    };
    const material = b.add('materials', {
      name: 'Sphere',
      pbrMetallicRoughness: { baseColorTexture, metallicFactor: 0 },
    });
    const list = Uint32Array.from(indices).subarray(0, triangles * 3);
    b.show([{ attributes, indices: b.accessor(list, 1), material }]);
  });
}
