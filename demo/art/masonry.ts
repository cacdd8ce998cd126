// Weathered courses of brick or stone, which tile.

import type { Shader } from './draw.ts';
import { clouds, fract, hash, length, ramp } from './noise.ts';

export interface Masonry {
  /** An even number. */
  readonly courses: number;
  readonly perCourse: number;
  /** How far the joints stray from a running bond, from 0 to 1. */
  readonly stray: number;
  /** Half a joint's width, and the radius of a block's corners, in image widths. */
  readonly joint: number;
  readonly corner: number;
  readonly colours: readonly number[];
  readonly mortar: number;
  /** From 0 for none to 1 for overgrown. */
  readonly moss: number;
}

export function masonry(style: Masonry): Shader {
  const { courses, perCourse, stray, joint, corner, colours, mortar, moss } = style;
  const jointAt = (course: number, index: number): number =>
    index + stray * 0.7 * (hash(course, (index + perCourse) % perCourse) - 0.5);

  return (texel, u, v) => {
    const broad = clouds(u, v);
    const fine = clouds(5 * u + 0.3, 5 * v + 0.6);
    const grit = hash(Math.floor(u * 700), Math.floor(v * 700)) - 0.5;

    const course = Math.floor(v * courses);
    const along = fract(u + (course / 2 + 0.2 * hash(course, 99)) / perCourse) * perCourse;
    let index = Math.round(along);
    if (along < jointAt(course, index)) index--;
    const start = jointAt(course, index);
    const end = jointAt(course, index + 1);
    const block = course * perCourse + ((index + perCourse) % perCourse);
    const luck = hash(block, 41);

    // Each block has noise of its own, so that no blotch runs across a joint.
    const x = (along - (start + end) / 2) / perCourse;
    const y = (fract(v * courses) - 0.5) / courses + x * (luck - 0.5) * 0.025;
    const blotch = clouds(1.3 * x + luck * 7, 1.9 * y + luck * 31);
    const wear = clouds(2.2 * x + luck * 53, 2.6 * y + luck * 17);

    const outX = Math.abs(x) - ((end - start) / perCourse / 2 - joint - corner);
    const outY = Math.abs(y) - (0.5 / courses - joint - corner);
    const box = length(Math.max(outX, 0), Math.max(outY, 0)) + Math.min(Math.max(outX, outY), 0);
    const inside = corner - box + joint * (0.3 * wear + 0.1 * fine - 1.5 * ramp(0.35, 1.1, blotch));
    const solid = ramp(-0.0008, 0.0012, inside);
    const flaked = ramp(0.36, 0.46, wear + 0.5 * ramp(0.02, 0, inside) * blotch + 0.5 * luck - 0.4);
    const pit = ramp(0.66, 0.95, fine + 0.2 * blotch);

    const face = 0.003 + 0.003 * luck + 0.002 * blotch - 0.0016 * flaked - 0.0012 * pit;
    texel.rise =
      ramp(-0.002, corner * 0.8, inside) * (face + corner * 0.25) +
      0.0011 * wear * solid +
      0.00045 * fine +
      0.00022 * grit;

    texel
      .set(colours[Math.floor(hash(block, 7) * colours.length)])
      .mix(colours[Math.floor(hash(block, 8) * colours.length)], 0.3 + 0.7 * blotch)
      .mix(0x3b2f2d, ramp(0.55, 1.3, luck - 0.6 * blotch) * 0.45)
      .mix(0xd9a37a, 0.2 * flaked)
      .light(1 + 0.13 * wear - 0.3 * pit)
      .mix(mortar, 1 - solid + 0.5 * ramp(0.012, 0, inside) * ramp(0.1, 0.7, fine - wear))
      .light(1 - 0.3 * ramp(joint * 0.7, 0, Math.abs(inside + 0.001)));

    // Weather: salt blooms, rain streaks, and moss that starts in the joints.
    const damp = clouds(u + 0.43, v + 0.21) + 0.3 * fine + 0.38 * ramp(0.012, -0.002, inside);
    texel
      .mix(0xddd5c6, 0.42 * ramp(0.15, 1.1, broad + 0.45 * fine + 0.3 * grit))
      .light(1 - 0.3 * ramp(0, 0.9, clouds(6 * u, v + 0.5) - 0.7 * broad))
      .mix(grit + fine > 0.3 ? 0x76853a : 0x46562a, 0.85 * ramp(1.1 - moss, 1.5 - moss, damp))
      .light(1 + 0.1 * fine + 0.13 * grit);
  };
}
