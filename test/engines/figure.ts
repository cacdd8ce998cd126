// The model and the decals that the decal tests use, as plain data for any engine.

/**
 * Two quads side by side, each with its own material, whose texels are square. They face +z. With
 * `turned`, their UVs are swapped, which turns and mirrors the texture.
 */
export function figureData({ turned = false } = {}) {
  const corners = [0, 0, 1, 0, 1, 1, 0, 1];
  const quad = (each) => [0, 2, 4, 6].flatMap((i) => each(corners[i], corners[i + 1]));
  const both = (each) => [0, 1].flatMap((side) => quad((u, v) => each(u, v, side)));
  return {
    positions: both((u, v, side) => [u + side - 1, 2 * v - 1, 0]),
    /** The morph target shears and widens it. */
    morphed: both((u, v, side) => [1.6 * (u + side - 1) + 0.6 * v, 2 * v - 1, 0]),
    normals: both(() => [0, 0, 1]),
    uvs: both((u, v) => {
      const uv = [0.3 + 0.4 * u, 0.1 + 0.8 * v];
      return turned ? uv.reverse() : uv;
    }),
    /** Their bitangents point against v, as glTF's do. */
    tangents: both(() => [1, 0, 0, -1]),
    joints: both(() => [0, 0, 0, 0]),
    weights: both(() => [1, 0, 0, 0]),
    indices: [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
  };
}

/** An image of four colours: top left, top right, bottom left, bottom right. */
export function quarters(colours, side = 32) {
  const data = new Uint8Array(4 * side * side);
  for (let i = 0; i < side * side; i++) {
    const quarter = (i % side < side / 2 ? 0 : 1) + (i < (side * side) / 2 ? 0 : 2);
    data.set([...colours[quarter], 255], 4 * i);
  }
  return { width: side, height: side, data };
}

/** The URL of a file of one colour. Each is another image to an engine. */
export async function plainFile(colour) {
  const canvas = new OffscreenCanvas(256, 256);
  Object.assign(canvas.getContext('2d'), { fillStyle: `rgb(${colour})` }).fillRect(0, 0, 256, 256);
  return URL.createObjectURL(await canvas.convertToBlob());
}

export const COLOURS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];

/** Normals with green up that lean right, up, down and left: from the brightest to the darkest. */
export const LEANING = [
  [218, 128, 218],
  [128, 218, 218],
  [128, 37, 218],
  [37, 128, 218],
];

/** Towards the light: right, up and to the camera. */
export const LIGHT = [0.6, 0.3, 0.75];
