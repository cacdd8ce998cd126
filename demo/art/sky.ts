import { type Art, draw } from './draw.ts';
import { clouds, ramp } from './noise.ts';

/** An evening sky, all the way round, with the horizon along the bottom. */
export function sky(): Art {
  return draw(2048, 256, (texel, u, v) => {
    const sunward = 0.5 + 0.5 * Math.cos(2 * Math.PI * u);
    const glow = ramp(0.25, 1.05, v + 0.15 * sunward);
    const cloud = clouds(u, 1.1 * v * v + 0.3);
    texel
      .set(0x16224d)
      .mix(0x4a6cab, ramp(0, 0.7, v))
      .mix(0xffb070, glow * glow)
      .mix(0xf7b9a0, ramp(0, 0.7, cloud) * (0.25 + 0.6 * glow))
      .mix(0x5c4a78, 0.6 * ramp(0.4, 1.1, cloud));
  });
}
