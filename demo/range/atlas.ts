// The dummy's maps. The colour map holds the panels, with stitches along their seams.

import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  MeshStandardMaterial,
  SRGBColorSpace,
  Vector2,
} from 'three/webgpu';
import { draw, type Shader, type Texel } from '../art/draw.ts';
import { clamp, clouds, fract, ramp } from '../art/noise.ts';
import { ATLAS_SIDE, PANELS, type Panel } from './panels.ts';

/** How many texels a panel's paint goes on beyond its island, so that mips show no seam. */
const PADDING = 8;

/** A dashed thread, by the distances from a seam and along it, in metres. */
const stitch = (from: number, along: number): number =>
  ramp(0.005, 0.002, Math.abs(from - 0.012)) * ramp(0.36, 0.26, Math.abs(fract(along * 30) - 0.5));

/** s runs across the island and t down it, each from 0 to 1. */
function paintPanel(texel: Texel, { outline, angles, paint }: Panel, s: number, t: number): void {
  const rows = outline.length - 1;
  const row = Math.min(Math.floor(t * rows), rows - 1);
  const [above, below] = [outline[row], outline[row + 1]];
  const radius = MathUtils.lerp(above.x, below.x, t * rows - row);
  const y = MathUtils.lerp(above.y, below.y, t * rows - row);
  paint(texel, radius * Math.sin(MathUtils.lerp(angles[0], angles[1], s)), y);

  const [width, height] = [
    radius * (angles[1] - angles[0]),
    rows * outline[0].distanceTo(outline[1]),
  ];
  const [fromSide, fromEnd] = [Math.min(s, 1 - s) * width, Math.min(t, 1 - t) * height];
  texel.mix(0x3a2616, 0.8 * Math.max(stitch(fromSide, t * height), stitch(fromEnd, s * width)));
  texel.light(
    0.7 + 0.3 * ramp(0, 0.006, Math.min(fromSide, fromEnd)) + 0.04 * clouds(2 * s, 2 * t),
  );
}

function paintAtlas(texel: Texel, u: number, v: number): void {
  for (const panel of PANELS) {
    const { island } = panel;
    const x = u * ATLAS_SIDE - island[0];
    const y = v * ATLAS_SIDE - island[1];
    if (Math.min(x, y, island[2] - x, island[3] - y) < -PADDING) continue;
    paintPanel(texel, panel, clamp(x / island[2]), clamp(y / island[3]));
    return;
  }
  texel.set(0x161920);
}

const textureOf = (side: number, shader: Shader): DataTexture =>
  Object.assign(new DataTexture(draw(side, side, shader).data, side, side), {
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    needsUpdate: true,
  });

/** The leather starts smooth and glossy. The maps need not have one size. */
export const createMaterial = (): MeshStandardMaterial =>
  new MeshStandardMaterial({
    map: Object.assign(textureOf(ATLAS_SIDE, paintAtlas), { colorSpace: SRGBColorSpace }),
    normalMap: textureOf(512, (texel) => texel.set(0x8080ff)),
    // A DataTexture has its top row at v = 0, as in glTF, so green points against v.
    normalScale: new Vector2(1, -1),
    roughnessMap: textureOf(256, (texel) => texel.set(0x606060)),
  });
