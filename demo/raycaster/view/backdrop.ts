// The sky, the floor and the ceiling. They are strips too: a ray crosses a flagstone between two
// depths, so the stone covers a run of rows in the ray's column.

import type { Patcher, Source } from 'texpatch';
import { sky } from '../../art/index.ts';
import { clamp, hash } from '../../art/noise.ts';
import { COLUMNS, ROWS } from '../world/level.ts';
import { daylightAt, shadeAt } from '../world/light.ts';
import { MAX_PITCH } from '../world/player.ts';
import { type Ray, Walk } from '../world/rays.ts';
import { type Camera, EYE } from './camera.ts';
import type { Strips } from './strips.ts';

const PALETTE = {
  joint: 0x2a2420,
  paleStone: 0xb7a58a,
  darkStone: 0x9c8468,
  paleSlate: 0x8d867e,
  darkSlate: 0x5f5d5f,
  beam: 0x4d3420,
  beamSide: 0x7d5634,
  plaster: 0x9c8a72,
  coping: 0xd8c6a6,
  copingFoot: 0x6e5f4c,
};

/** The `u` of each colour, in a source that is one row of them. */
const U = Object.fromEntries(
  Object.keys(PALETTE).map((name, i, names) => [name, (i + 0.5) / names.length]),
) as Record<keyof typeof PALETTE, number>;

const STONES_PER_CELL = 2;
const STONES_ACROSS = COLUMNS * STONES_PER_CELL;
/** Half a joint's width as a part of a stone, and half a beam's as a part of a cell. */
const JOINT = 0.011;
const BEAM = 0.07;
/** How far the plaster lies above the underside of the beams. */
const RECESS = 0.07;
/** The height of the stone band that edges the roofs. */
const COPING = 0.09;
/** Past this depth a joint is far thinner than a texel, and would only flicker. */
const JOINTS_END = 5;

export class Backdrop {
  readonly #sky: Source;
  readonly #palette: Source;
  /** Of each flagstone, in this frame. Hundreds of rays cross a near one. */
  readonly #shades = new Float32Array(STONES_ACROSS * ROWS * STONES_PER_CELL);

  constructor(patcher: Patcher) {
    const bytes = Object.values(PALETTE).flatMap((rgb) => [rgb >> 16, rgb >> 8, rgb, 255]);
    const palette = { width: bytes.length / 4, height: 1, data: new Uint8Array(bytes) };
    this.#palette = patcher.createSource(palette, { label: 'palette' });
    this.#sky = patcher.createSource(sky(), { label: 'sky' });
  }

  /** Starts a frame. */
  turnTo(camera: Camera): void {
    for (let stone = 0; stone < this.#shades.length; stone++) {
      const x = ((stone % STONES_ACROSS) + 0.5) / STONES_PER_CELL;
      const y = (Math.floor(stone / STONES_ACROSS) + 0.5) / STONES_PER_CELL;
      const depth = Math.max(camera.depthOf(x, y), 0);
      this.#shades[stone] = shadeAt(x, y, depth) * (0.86 + 0.14 * hash(stone, 1));
    }
  }

  /** Adds what lies above and below a ray, up to its wall. */
  add(strips: Strips, camera: Camera, ray: Ray): void {
    const bearing = Math.atan2(ray.dx, -ray.dy) / (2 * Math.PI);
    strips.add(this.#sky, bearing, camera.row(1, EYE + 2 * MAX_PITCH), camera.horizon, 1);
    this.#addFloor(strips, camera, ray);
    this.#addCoping(strips, camera, ray);
    this.#addCeiling(strips, camera, ray);
  }

  #addFloor(strips: Strips, camera: Camera, ray: Ray): void {
    strips.add(this.#palette, U.joint, camera.horizon, camera.row(0, 0), 1);
    for (const walk = new Walk(ray, STONES_PER_CELL); walk.cell.wall === undefined; walk.step()) {
      const { column, row } = walk;
      const joint = JOINT * clamp(JOINTS_END - walk.entry);
      const shade = this.#shades[row * STONES_ACROSS + column];
      const pale = (column + row) % 2 === 0;
      const slate = pale ? U.paleSlate : U.darkSlate;
      const stone = pale ? U.paleStone : U.darkStone;
      const top = camera.row(walk.far(joint), 0);
      const bottom = camera.row(walk.near(joint), 0);
      strips.add(this.#palette, walk.cell.roofed ? slate : stone, top, bottom, shade);
    }
  }

  /** The band is seen where a ray leaves the open yard. */
  #addCoping(strips: Strips, camera: Camera, ray: Ray): void {
    const walk = new Walk(ray);
    while (walk.cell.roofed && walk.cell.wall === undefined) walk.step();
    if (walk.cell.roofed) return;
    while (!walk.cell.roofed) walk.step();
    const shade = daylightAt(walk.entry, walk.crossedColumn);
    const foot = camera.row(walk.entry, 1 + COPING / 5);
    strips.add(this.#palette, U.coping, camera.row(walk.entry, 1 + COPING), foot, shade);
    strips.add(this.#palette, U.copingFoot, foot, camera.row(walk.entry, 1), shade);
  }

  /** Each roofed cell is a frame of beams round a sunken panel. */
  #addCeiling(strips: Strips, camera: Camera, ray: Ray): void {
    const palette = this.#palette;
    for (const walk = new Walk(ray); walk.cell.wall === undefined; walk.step()) {
      if (!walk.cell.roofed) continue;
      const x = walk.column + 0.5;
      const y = walk.row + 0.5;
      const shade = shadeAt(x, y, Math.max(camera.depthOf(x, y), 0));
      const top = camera.row(walk.near(BEAM), 1);
      const far = walk.far(BEAM);
      strips.add(palette, U.beam, camera.row(walk.entry, 1), camera.row(walk.far(0), 1), shade);
      strips.add(palette, U.beamSide, top, camera.row(far, 1), shade);
      strips.add(palette, U.plaster, top, camera.row(far, 1 + RECESS), shade);
    }
  }
}
