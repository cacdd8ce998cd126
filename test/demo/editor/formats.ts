// Small files of each kind that the editor opens, made from known texels.

import { PNG } from 'pngjs';

/** An opaque image as the browser decodes it, apart from the editor. */
export async function decodeInBrowser(page, bytes) {
  const { width, height, text } = await page.evaluate(async (encoded) => {
    const file = new Blob([Uint8Array.fromBase64(encoded)]);
    const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext('2d', {
      willReadFrequently: true,
    });
    context.drawImage(bitmap, 0, 0);
    const { buffer } = context.getImageData(0, 0, width, height).data;
    return { width, height, text: new Uint8Array(buffer).toBase64() };
  }, bytes.toString('base64'));
  return { width, height, data: Buffer.from(text, 'base64') };
}

/** An opaque image as the browser encodes it. */
export async function jpegOf(page, { width, data }) {
  const text = await page.evaluate(
    async (width, encoded) => {
      const texels = new Uint8ClampedArray(Uint8Array.fromBase64(encoded));
      const image = new ImageData(texels, width);
      const canvas = new OffscreenCanvas(width, image.height);
      canvas.getContext('2d', { willReadFrequently: true }).putImageData(image, 0, 0);
      return (await (await canvas.convertToBlob({ type: 'image/jpeg' })).bytes()).toBase64();
    },
    width,
    Buffer.from(data).toString('base64'),
  );
  return Buffer.from(text, 'base64');
}

/** A gradient, as the browser encodes it. */
export async function encodeInBrowser(page, type) {
  const text = await page.evaluate(async (type) => {
    const canvas = new OffscreenCanvas(48, 32);
    const context = canvas.getContext('2d', { willReadFrequently: true });
    const data = new Uint8ClampedArray(48 * 32 * 4).map((_, i) =>
      i % 4 === 3 ? 255 : (i * (i % 4)) / 40,
    );
    context.putImageData(new ImageData(data, 48), 0, 0);
    return (await (await canvas.convertToBlob({ type })).bytes()).toBase64();
  }, type);
  return Buffer.from(text, 'base64');
}

export const deepPngOf = (width, height, samples) =>
  PNG.sync.write({ width, height, data: Buffer.from(samples.buffer) }, { bitDepth: 16 });

export function deepSamplesOf(png) {
  const { depth, data } = PNG.sync.read(png, { skipRescale: true });
  return { depth, samples: [...data] };
}

/** Uncompressed, as BGRA rows from the bottom. */
export function tgaOf({ width, height, data }) {
  const header = Buffer.alloc(18);
  header.writeUInt8(2, 2);
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.set([32, 8], 16);
  const rows = Array.from({ length: height }, (_, y) =>
    data.subarray(y * width * 4, (y + 1) * width * 4).map((_, i, row) => row[i % 2 ? i : i ^ 2]),
  );
  return Buffer.concat([header, ...rows.reverse()]);
}

/** One row of texels, each three mantissas and an exponent. */
export const hdrOf = (texels, width = texels.length) =>
  Buffer.concat([
    Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X ${width}\n`),
    Buffer.from(texels.flat()),
  ]);

/**
 * A .glb of upright rectangles, 2 high, each with a material of its own. A panel reaches from `left`
 * to `right`, and shows the columns from `u[0]` to `u[1]` of its `image`, an index into `pngs`.
 */
export function glbOf(panels, pngs, extra = {}) {
  const chunks = [];
  const json = { asset: { version: '2.0' }, bufferViews: [], accessors: [], ...extra };
  const view = (bytes) => {
    const byteOffset = Buffer.concat(chunks).length;
    chunks.push(bytes, Buffer.alloc(-bytes.length & 3));
    return json.bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length }) - 1;
  };
  const accessor = (rows, bounds) => {
    const bufferView = view(Buffer.from(Float32Array.from(rows.flat()).buffer));
    const shape = { componentType: 5126, count: rows.length, type: `VEC${rows[0].length}` };
    return json.accessors.push({ bufferView, ...shape, ...bounds }) - 1;
  };
  // Counter-clockwise, as a strip: top left, bottom left, top right, bottom right.
  const primitives = panels.map(({ left, right, u }, material) => {
    const corners = [left, right].flatMap((x) => [1, -1].map((y) => [x, y, 0]));
    const POSITION = accessor(corners, { min: [left, -1, 0], max: [right, 1, 0] });
    const uvs = u && { TEXCOORD_0: accessor(u.flatMap((s) => [0, 1].map((t) => [s, t]))) };
    return { attributes: { POSITION, ...uvs }, mode: 5, material };
  });
  json.images ??= pngs.map((png) => ({ bufferView: view(png), mimeType: 'image/png' }));
  const binary = Buffer.concat(chunks);
  Object.assign(json, {
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives }],
    materials: panels.map(({ name, image }) => ({
      name,
      pbrMetallicRoughness: image === undefined ? {} : { baseColorTexture: { index: image } },
    })),
    textures: json.images.map((_, source) => ({ source })),
    buffers: [{ byteLength: binary.length }],
  });
  const text = JSON.stringify(json);
  const padded = Buffer.from(text + ' '.repeat(-text.length & 3));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    ...[Buffer.from('glTF'), words(2, 28 + padded.length + binary.length)],
    ...[words(padded.length), Buffer.from('JSON'), padded],
    ...[words(binary.length), Buffer.from('BIN\0'), binary],
  ]);
}
