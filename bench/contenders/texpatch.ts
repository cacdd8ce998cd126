// texpatch, through its public API. Only the tuning sweep reaches inside.

import { History, Patcher, type Surface } from 'texpatch';
import { Stroke } from 'texpatch/paint';
import { runtimeOf } from '../../src/api/patcher.ts';
import type {
  BrushJob,
  DecalJob,
  PatchJob,
  Size,
  StripJob,
  SurfaceFeatures,
} from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import { meshOf } from '../inputs/shots.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Contender, Trial } from '../measure/trial.ts';
import { NO_HISTORY, NO_MIPS, OURS } from '../report/names.ts';

/** Records one batch. */
type Recorder = (history: History | undefined) => void;

/** A new patcher, with the values that the tuning sweep is trying. */
export function createPatcher({ device, tuning }: TrialScope): Patcher {
  const patcher = new Patcher(device);
  Object.assign(runtimeOf(patcher).tuning, tuning);
  return patcher;
}

/** A trial on a surface of noise. `prepare` does the set-up, off the clock. */
export function patcherTrial(
  scope: TrialScope,
  job: Size & SurfaceFeatures,
  prepare: (surface: Surface) => Recorder,
): Trial & Required<Pick<Trial, 'read'>> {
  const patcher = createPatcher(scope);
  const surface = patcher.wrap(scope.surface(job));
  const record = prepare(surface);
  let history: History | undefined;

  function submit(timestampWrites?: GPUComputePassTimestampWrites): void {
    if (scope.dry) {
      const encoder = scope.device.createCommandEncoder({ label: 'dropped' });
      patcher.encode(encoder);
      encoder.finish();
      patcher.submitted();
    } else {
      patcher.submit({ timestampWrites });
    }
  }

  return {
    batch(timestampWrites) {
      record(history);
      submit(timestampWrites);
    },
    // Each round starts a history, so it stays within its budget and pays for growing.
    reset() {
      history?.destroy();
      if (job.history) history = new History(surface, { budget: job.history });
      submit();
    },
    read: scope.reader(surface.texture),
    close: () => patcher.destroy(),
  };
}

export const patches: Contender<PatchJob> = {
  name: OURS,
  open: (scope, job) =>
    patcherTrial(scope, job, (surface) => {
      const { blend, count, separate } = job;
      const source = surface.patcher.createSource(job.source);
      const next = cycle(job.batches);
      return (history) => {
        const xy = next();
        if (count > 1 && !separate) {
          surface.applyMany(source, xy, { blend });
        } else {
          for (let i = 0; i < xy.length; i += 2) {
            surface.apply(source, { x: xy[i], y: xy[i + 1], blend });
          }
        }
        history?.commit();
      };
    }),
};

/** The same batches with no undo history, to show what one costs. */
export const withoutHistory: Contender<PatchJob> = {
  name: NO_HISTORY,
  open: (scope, { history, ...job }) => patches.open(scope, job),
};

export const strokes: Contender<BrushJob> = {
  name: OURS,
  open(scope, job) {
    let next = cycle(job.frames);
    let stroke: Stroke | undefined;
    let painted: Surface;
    const lift = (): void => {
      stroke?.end();
      stroke = undefined;
    };
    const trial = patcherTrial(scope, job, (surface) => {
      painted = surface;
      return (history) => {
        const { points, lifts } = next();
        stroke ??= new Stroke(surface, job.brush);
        for (const point of points) stroke.to(point);
        if (!lifts) return;
        lift();
        history?.commit();
      };
    });
    return {
      ...trial,
      reset() {
        lift();
        next = cycle(job.frames);
        trial.reset?.();
      },
      // The curve lags by a point until the stroke ends.
      read(rect, level) {
        lift();
        painted.patcher.submit();
        return trial.read(rect, level);
      },
    };
  },
};

/** For the same frames on a surface with no mips, to show what a stroke costs besides them. */
export const withoutMips: Contender<BrushJob> = { ...strokes, name: NO_MIPS };

export const decals: Contender<DecalJob> = {
  name: OURS,
  open: (scope, job) =>
    patcherTrial(scope, job, (surface) => {
      const [mesh, source] = [meshOf(job.model), surface.patcher.createSource(job.source)];
      return () => mesh.projectMany(surface, source, job.shots, { blend: 'over' });
    }),
};

export const strips: Contender<StripJob> = {
  name: OURS,
  open: (scope, job) =>
    patcherTrial(scope, job, (surface) => {
      const sources = [surface.patcher.createSource(job.source)];
      return () => surface.paintStrips({ sources, height: job.heights, u: job.u });
    }),
};
