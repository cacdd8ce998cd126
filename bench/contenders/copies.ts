import type { PatchJob } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { Contender } from '../measure/trial.ts';
import { COPIES } from '../report/names.ts';

/** A `copyTextureToTexture` per patch, all in one encoder, with its arguments reused. */
export const copies: Contender<PatchJob> = {
  name: COPIES,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => blend === 'replace' && !mips,
  open(scope, job) {
    const from = { texture: scope.upload(job.source) };
    const to = { texture: scope.surface(job), origin: { x: 0, y: 0 } };
    const size = { width: job.source.width, height: job.source.height };
    const next = cycle(job.batches);
    return {
      batch: (stamps) =>
        scope.submit((encoder) => {
          // Only a pass can write a timestamp, so an empty one stands at each end.
          const stamp = (end: 'beginningOfPassWriteIndex' | 'endOfPassWriteIndex'): void => {
            if (!stamps) return;
            const timestampWrites = { querySet: stamps.querySet, [end]: stamps[end] };
            encoder.beginComputePass({ label: 'timestamp', timestampWrites }).end();
          };
          const xy = next();
          stamp('beginningOfPassWriteIndex');
          for (let i = 0; i < xy.length; i += 2) {
            to.origin.x = xy[i];
            to.origin.y = xy[i + 1];
            encoder.copyTextureToTexture(from, to, size);
          }
          stamp('endOfPassWriteIndex');
        }),
      read: scope.reader(to.texture),
    };
  },
};
