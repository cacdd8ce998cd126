// Rays and decals on a mesh, and the time to prepare one.

import type { MeshHit, UvMesh } from 'texpatch/mesh';
import type { Image } from 'texpatch/reference';
import { decals, patcherTrial } from '../contenders/texpatch.ts';
import { ball, direction } from '../inputs/ball.ts';
import type { Shot } from '../inputs/jobs.ts';
import { noise } from '../inputs/noise.ts';
import { meshOf, shotsOn } from '../inputs/shots.ts';
import { type ExpectedWindow, enter, type Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { whole } from '../report/numbers.ts';
import { expectDecals } from './expected-decals.ts';
import { FULL_SIDE, type Scale, shrink } from './scale.ts';

const TRIANGLES = 500_000;
/** On a ball of `TRIANGLES`, a decal of this size lies over about 500. */
const DECAL_SIZE = 0.11;
/** Shots come back to a place after so many. */
const PLACES = 1000;
const DECAL_SIDE = 256;
/** The load that has rivals, and its ball when the user names no model. */
const DECALS = 100;
const DECALS_TRIANGLES = 130_000;

const decalImage = (): Image => noise(DECAL_SIDE, 1);

/** The decal where a ray from that place meets the ball. */
function shotAt(mesh: UvMesh, place: number): Shot & { blend: 'over' } {
  const out = direction(place % PLACES);
  const { position, normal } = mesh.raycast(
    out.map((it) => 2 * it),
    out.map((it) => -it),
  ) as MeshHit;
  return { position, normal, size: DECAL_SIZE, blend: 'over' };
}

/** The first shot lands in the middle of the fifth island. */
function expectShots(triangles: number, side: number, count: number): ExpectedWindow[] {
  const model = ball(triangles);
  const mesh = meshOf(model);
  const shots = Array.from({ length: count }, (_, i) => shotAt(mesh, i));
  const job = { width: side, height: side, model, source: decalImage(), shots };
  return expectDecals(job, [1 / 2, 3 / 4]);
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
              meshOf(ball(triangles)),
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

/** Decals at given hits, beside the engines' own. A model of the user's is measured at full size on any adapter. */
function decalsLoad(given: Scale): Load {
  const scale = given.model ? { ...given, side: FULL_SIDE } : given;
  const [side, count] = [scale.side / 2, Math.max(2, shrink(DECALS, scale))];
  const model = scale.model ?? ball(shrink(DECALS_TRIANGLES, scale));
  const size = `${count} on ${model.name} and ${side}²`;
  return {
    name: 'mesh/decals',
    size,
    detail: `decals, ${size}, ${whole(model.indices.length / 3)} triangles, mips`,
    full: scale.side === FULL_SIDE,
    entries() {
      const [shots, uv] = shotsOn(model, count);
      const job = { width: side, height: side, mips: true, model, source: decalImage(), shots };
      const rivals = scale.peers.flatMap((peer) => peer.decals ?? []);
      return enter([decals, ...rivals], job, () => expectDecals(job, uv));
    },
  };
}

export const meshLoads = (scale: Scale): Load[] => [
  shotsLoad('mesh/shot', scale, 1),
  shotsLoad('mesh/volley', scale, Math.max(2, shrink(PLACES, scale))),
  decalsLoad(scale),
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
    weighed: true,
    sweep: { of: 'Triangles prepared', at },
    entries: () => [
      {
        name: OURS,
        open: (scope) =>
          patcherTrial(scope, { width: side, height: side }, (surface) => {
            const [data, decal] = [ball(at), surface.patcher.createSource(decalImage())];
            return () => {
              const mesh = meshOf(data);
              mesh.project(surface, decal, shotAt(mesh, 0));
            };
          }),
        expected: () => expectShots(at, side, 1),
      },
    ],
  }));
}
