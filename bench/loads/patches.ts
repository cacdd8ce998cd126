// Batches of many patches, and the growth curves of their count and size.

import { dispatches } from '../contenders/compute.ts';
import { copies } from '../contenders/copies.ts';
import { quads } from '../contenders/quads.ts';
import { patches, withoutHistory } from '../contenders/texpatch.ts';
import type { PatchJob } from '../inputs/jobs.ts';
import { noise } from '../inputs/noise.ts';
import { scatter, stroke } from '../inputs/positions.ts';
import { type Contender, enter, type Load } from '../measure/trial.ts';
import { whole } from '../report/numbers.ts';
import { expectJob } from './expected.ts';
import { FULL_SIDE, type Scale, shrink } from './scale.ts';

export interface Pattern
  extends Pick<PatchJob, 'count' | 'blend' | 'mips' | 'history' | 'separate'> {
  /** Texels a side of a patch. */
  readonly size: number;
  /** Where each batch's patches go, with corners from 0 to `room`. By default one batch, scattered. */
  batches?(room: number): Int32Array<ArrayBuffer>[];
}

/** A step of a storm saves every tile, so a round has few, and a budget of twice what they take. */
const HISTORY_STEPS = 8;

export function patchLoad(
  name: string,
  scale: Scale,
  pattern: Pattern,
  baselines: readonly Contender<PatchJob>[] = [],
): Load {
  const { side, peers } = scale;
  const { count, size, blend, mips, history, separate } = pattern;
  const extras = [separate && 'a call each', history && 'history', mips && 'mips'].filter(Boolean);
  const batch = `${whole(count)} × ${size}² on ${side}²`;
  return {
    name,
    size: batch,
    detail: [batch, blend, ...extras].join(', '),
    full: side === FULL_SIDE,
    entries() {
      const batches = pattern.batches?.(side - size) ?? [scatter(count, side - size)];
      const job = { ...pattern, width: side, height: side, source: noise(size, 4), batches };
      // No rival has a history or a choice of calls, so they would only repeat another load.
      const alone = separate || (history && !mips);
      const others = [copies, dispatches, quads, ...peers.flatMap((peer) => peer.patches ?? [])];
      const rivals = (alone ? [] : others).filter(
        ({ mostPatches = Number.POSITIVE_INFINITY }) => count <= shrink(mostPatches, scale),
      );
      return enter([patches, ...baselines, ...rivals], job, expectJob);
    },
  };
}

export function batchLoads(scale: Scale): Load[] {
  const storm = { count: shrink(100_000, scale), size: 64 };
  const dabs = { count: shrink(2048, scale), size: Math.min(256, scale.side / 2) };
  const patterns = {
    scatter: { count: shrink(10_000, scale), size: 64 },
    storm,
    stroke: {
      ...dabs,
      batches: (room: number) => [Int32Array.from(stroke(dabs.count, room, dabs.size / 16))],
    },
  };
  const history = 2 * HISTORY_STEPS * 4 * scale.side ** 2;
  return [
    ...Object.entries(patterns).flatMap(([name, pattern]) =>
      (['replace', 'cutout', 'over'] as const).map((blend) =>
        patchLoad(`${name}/${blend}`, scale, { ...pattern, blend }),
      ),
    ),
    {
      ...patchLoad('storm/history', scale, { ...storm, blend: 'over', history }, [withoutHistory]),
      // Equal rounds on both sides, and the start of a history is spread over as many steps on any adapter.
      fewest: HISTORY_STEPS,
      most: HISTORY_STEPS,
    },
    patchLoad('million', scale, { count: shrink(1_000_000, scale), size: 64, blend: 'replace' }),
    patchLoad('calls', scale, { ...patterns.scatter, blend: 'replace', separate: true }),
  ];
}

/** Stored results name these `sweep/`, though they are no part of the tuning sweep. */
export function growthLoads(scale: Scale): Load[] {
  const most = 10 ** Math.floor(Math.log10(shrink(1_000_000, scale)));
  const counts = [1e4, 1e3, 100, 10, 1].map((part) => most / part).filter((count) => count >= 1);
  const sizes = [4, 16, 64, 256, 1024].filter((size) => size <= scale.side / 4);
  const count = Math.max(shrink(2000, scale), 10);
  return (['replace', 'over'] as const).flatMap((blend) => [
    ...counts.map((at) => ({
      ...patchLoad(`sweep/count/${blend}/${at}`, scale, { count: at, size: 64, blend }),
      sweep: { of: `Patch count, ${blend}`, at },
    })),
    ...sizes.map((at) => ({
      ...patchLoad(`sweep/size/${blend}/${at}`, scale, { count, size: at, blend }),
      sweep: { of: `Patch side, ${blend}`, at },
    })),
  ]);
}
