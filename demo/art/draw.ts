// Turns a function of the position into an image, flat or lit as a relief.

import { clamp } from './noise.ts';

/** RGBA bytes with straight alpha, in rows from the top. */
export interface Art {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array<ArrayBuffer>;
}

/** The texel that a shader is drawing. Colours are written 0xrrggbb. */
export class Texel {
  red = 0;
  green = 0;
  blue = 0;
  alpha = 1;
  /** How far it stands out, in image widths. Only `drawRelief` looks at it. */
  rise = 0;

  set(colour: number): this {
    return this.mix(colour, 1);
  }

  mix(colour: number, amount: number): this {
    const t = clamp(amount);
    this.red += ((colour >> 16) - this.red) * t;
    this.green += (((colour >> 8) & 255) - this.green) * t;
    this.blue += ((colour & 255) - this.blue) * t;
    return this;
  }

  /** Lays a colour over what is there, which may be transparent. */
  cover(colour: number, amount: number): this {
    const t = clamp(amount);
    this.alpha += (1 - this.alpha) * t;
    return this.mix(colour, this.alpha > 0 ? t / this.alpha : 1);
  }

  light(factor: number): this {
    this.red *= factor;
    this.green *= factor;
    this.blue *= factor;
    return this;
  }
}

/** Sets the texel at u, v, each from 0 to 1. It starts opaque and flat. */
export type Shader = (texel: Texel, u: number, v: number) => void;

function shade(width: number, height: number, shader: Shader, rises?: Float32Array): Art {
  const bytes = new Uint8ClampedArray(width * height * 4);
  const texel = new Texel();
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      texel.alpha = 1;
      texel.rise = 0;
      shader(texel, (x + 0.5) / width, (y + 0.5) / height);
      bytes[4 * i] = texel.red;
      bytes[4 * i + 1] = texel.green;
      bytes[4 * i + 2] = texel.blue;
      bytes[4 * i + 3] = texel.alpha * 255;
      if (rises) rises[i] = texel.rise * width;
    }
  }
  return { width, height, data: new Uint8Array(bytes.buffer) };
}

export const draw = (width: number, height: number, shader: Shader): Art =>
  shade(width, height, shader);

/** Lights the texels from the top left, with cast shadows. What tiles unlit still tiles. */
export function drawRelief(width: number, height: number, shader: Shader): Art {
  const rises = new Float32Array(width * height);
  const art = shade(width, height, shader, rises);
  const bytes = new Uint8ClampedArray(art.data.buffer);
  const reach = Math.ceil(width / 340);
  const rowAt = (y: number): number => ((y + height) % height) * width;
  for (let y = 0, i = 0; y < height; y++) {
    const [row, above, near, far] = [y, y - 1, y - reach, y - 2 * reach].map(rowAt);
    for (let x = 0; x < width; x++, i++) {
      const rise = rises[i];
      const slopeX = rise - rises[row + (x || width) - 1];
      const slopeY = rise - rises[above + x];
      const facing =
        (0.4 * slopeX + 0.62 * slopeY + 0.68) / Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1);
      const blocker = Math.max(
        (rises[near + x] - rise) / reach,
        (rises[far + ((x < reach ? x + width : x) - reach)] - rise) / (2 * reach),
      );
      const sun = clamp(facing) * (1 - 0.85 * clamp(1.6 * blocker - 0.5));
      // A warm sun and a cool sky.
      bytes[4 * i] *= 0.36 + 0.98 * sun;
      bytes[4 * i + 1] *= 0.38 + 0.92 * sun;
      bytes[4 * i + 2] *= 0.43 + 0.82 * sun;
    }
  }
  return art;
}
