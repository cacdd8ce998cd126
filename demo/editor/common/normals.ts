import { toByte } from './colour.ts';
import { clamp, modulo } from './geometry.ts';

/** The opaque normal map, green up, of heights that are measured in texels. */
export function normalsOf(
  heights: Float32Array,
  width: number,
  wrap: boolean,
): Uint8Array<ArrayBuffer> {
  const height = heights.length / width;
  const within = (at: number, side: number): number =>
    wrap ? modulo(at, side) : clamp(at, 0, side - 1);
  const at = (x: number, y: number): number =>
    heights[within(y, height) * width + within(x, width)];
  const data = new Uint8Array(4 * heights.length).fill(255);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i += 4) {
      const [right, up] = [(at(x - 1, y) - at(x + 1, y)) / 2, (at(x, y + 1) - at(x, y - 1)) / 2];
      const half = 0.5 / Math.sqrt(right * right + up * up + 1);
      data[i] = toByte(0.5 + right * half);
      data[i + 1] = toByte(0.5 + up * half);
      data[i + 2] = toByte(0.5 + half);
    }
  }
  return data;
}
