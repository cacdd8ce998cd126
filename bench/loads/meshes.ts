// Rays and decals on a mesh, and the time to prepare one.

import type { Source, Surface } from 'texpatch';
import { UvMesh } from 'texpatch/mesh';
import * as reference from 'texpatch/reference';
import { patcherTrial } from '../contenders/texpatch.ts';
import { ball, direction } from '../inputs/ball.ts';
import { backdrop } from '../inputs/noise.ts';
import type { ExpectedWindow, Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { FULL_SIDE, type Scale, shrink } from './scale.ts';

const TRIANGLES = 500_000;
/** On a ball of `TRIANGLES`, a decal of this size lies over about 500. */
const DECAL_SIZE = 0.11;
/** Shots come back to a place after so many. */
const PLACES = 1000;
const COLOUR = [200, 40, 20, 255];
const DECAL_SIDE = 256;

function decalFor({ patcher }: Surface): Source {
  const image = reference.createImage({ width: DECAL_SIDE, height: DECAL_SIDE });
  reference.fill(image, COLOUR);
  return patcher.createSource(image);
}

function shoot(mesh: UvMesh, surface: Surface, decal: Source, place: number, size: number): void {
  const out = direction(place % PLACES);
  const hit = mesh.raycast(
    out.map((it) => 2 * it),
    out.map((it) => -it),
  );
  if (hit)
    mesh.project(surface, decal, {
      position: hit.position,
      normal: hit.normal,
      size,
      blend: 'over',
    });
}

/** The first shot lands in the middle of the fifth island. Conformance checks the rest against the reference. */
function expectShot(side: number): ExpectedWindow[] {
  const hit = { x: side / 2 - 1, y: (3 * side) / 4 - 1, width: 2, height: 2 };
  const painted = backdrop(hit);
  reference.fill(painted, COLOUR);
  return [{ rect: hit, level: 0, data: painted.data }];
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
            const [mesh, decal] = [new UvMesh(ball(triangles)), decalFor(surface)];
            let place = 0;
            return () => {
              for (let i = 0; i < shots; i++) shoot(mesh, surface, decal, place++, DECAL_SIZE);
            };
          }),
        expected: () => expectShot(side),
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
  const side = 256;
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
            const [data, decal] = [ball(at), decalFor(surface)];
            return () => shoot(new UvMesh(data), surface, decal, 0, DECAL_SIZE);
          }),
        expected: () => expectShot(side),
      },
    ],
  }));
}
