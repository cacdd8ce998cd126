// Rays and decals on a mesh, and the time to prepare one.

import { type MeshHit, type ProjectOptions, UvMesh } from 'texpatch/mesh';
import * as reference from 'texpatch/reference';
import { patcherTrial } from '../contenders/texpatch.ts';
import { ball, direction } from '../inputs/ball.ts';
import { backdrop, noise } from '../inputs/noise.ts';
import type { ExpectedWindow, Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { FULL_SIDE, type Scale, shrink } from './scale.ts';

const TRIANGLES = 500_000;
/** On a ball of `TRIANGLES`, a decal of this size lies over about 500. */
const DECAL_SIZE = 0.11;
/** Shots come back to a place after so many. */
const PLACES = 1000;
const WINDOW = 128;
const DECAL_SIDE = 256;

const decalImage = (): reference.Image => noise(DECAL_SIDE, 1);

/** The decal where a ray from that place meets the ball. */
function shotAt(mesh: UvMesh, place: number): ProjectOptions {
  const out = direction(place % PLACES);
  const { position, normal } = mesh.raycast(
    out.map((it) => 2 * it),
    out.map((it) => -it),
  ) as MeshHit;
  return { position, normal, size: DECAL_SIZE, blend: 'over' };
}

/**
 * A window round the first shot, which lands in the middle of the fifth island. The reference looks at every
 * triangle, so it gets only those near the window. On a ball no other hides them.
 */
function expectShots(triangles: number, side: number, shots: number): ExpectedWindow[] {
  const data = ball(triangles);
  const mesh = new UvMesh(data);
  const rect = {
    x: (side - WINDOW) / 2,
    y: Math.min((3 * side) / 4 - WINDOW / 2, side - WINDOW),
    width: WINDOW,
    height: WINDOW,
  };
  const reach = (0.5 * WINDOW) / side + 2 / Math.sqrt(triangles) + (side > WINDOW ? 0.01 : 1);
  const isNear = (vertex: number): boolean =>
    Math.abs(data.uvs[2 * vertex] - 1 / 2) < reach &&
    Math.abs(data.uvs[2 * vertex + 1] - 3 / 4) < reach;
  const indices = Array.from(data.indices).filter((_, i, all) => isNear(all[i - (i % 3)]));
  const image = reference.createImage({ width: side, height: side });
  reference.apply(image, backdrop(rect), { x: rect.x, y: rect.y });
  const decals = Array.from({ length: shots }, (_, i) => shotAt(mesh, i));
  new reference.UvMesh({ ...data, indices }).projectMany(image, decalImage(), decals, {
    clip: rect,
  });
  return [{ rect, level: 0, data: reference.crop(image, rect).data }];
}

function shotsLoad(name: string, scale: Scale, shots: number): Load {
  const [side, triangles] = [scale.side / 2, shrink(TRIANGLES, scale)];
  const size = `${shots} on ${triangles} triangles and ${side}²`;
  return {
    name,
    size,
    detail: `rays and decals, ${size}, each over a thousandth of the mesh`,
    full: scale.side === FULL_SIDE,
    counted: 2,
    entries: () => [
      {
        name: OURS,
        open: (scope) =>
          patcherTrial(scope, { width: side, height: side }, (surface) => {
            const [mesh, decal] = [
              new UvMesh(ball(triangles)),
              surface.patcher.createSource(decalImage()),
            ];
            let place = 0;
            return () => {
              for (let i = 0; i < shots; i++) mesh.project(surface, decal, shotAt(mesh, place++));
            };
          }),
        expected: () => expectShots(triangles, side, shots),
      },
    ],
  };
}

export const meshLoads = (scale: Scale): Load[] => [
  shotsLoad('mesh/shot', scale, 1),
  shotsLoad('mesh/volley', scale, Math.max(2, shrink(PLACES, scale))),
];

/** A batch prepares a mesh, and shoots it once to show that it works. */
export function meshGrowthLoads(): Load[] {
  const side = 2048;
  return [TRIANGLES / 10, TRIANGLES].map((at) => ({
    name: `sweep/mesh/${at}`,
    size: `${at} triangles`,
    detail: `preparing ${at} triangles`,
    full: true,
    most: 1,
    sweep: { of: 'Triangles prepared', at },
    entries: () => [
      {
        name: OURS,
        open: (scope) =>
          patcherTrial(scope, { width: side, height: side }, (surface) => {
            const [data, decal] = [ball(at), surface.patcher.createSource(decalImage())];
            return () => {
              const mesh = new UvMesh(data);
              mesh.project(surface, decal, shotAt(mesh, 0));
            };
          }),
        expected: () => expectShots(at, side, 1),
      },
    ],
  }));
}
