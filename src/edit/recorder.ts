import { BLENDS, type BlendTable } from '../common/blends.ts';
import { MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { Atlas } from '../memory/atlas.ts';
import type { Handle } from '../memory/handles.ts';
import { Resources } from '../memory/resources.ts';
import { RollbackLog } from '../memory/rollback.ts';
import type { Op } from '../plan/ops.ts';
import { Schedule } from '../plan/schedule.ts';
import { defaultTuning, type Tuning } from '../plan/tuning.ts';
import { Lifetime } from './lifetime.ts';
import type { SurfaceState } from './surface-state.ts';

/** What a patcher's objects share: its memory, as handles, and the work recorded since the last submit. */
export class Recorder {
  readonly maxSide: number;
  readonly tuning: Tuning = defaultTuning();
  readonly blends: BlendTable = Object.assign(Object.create(null), BLENDS);
  readonly lifetime = new Lifetime();
  readonly log = new RollbackLog();
  readonly resources: Resources;
  readonly atlas: Atlas;
  readonly schedule = new Schedule(this.tuning);
  /** Work that runs before all of `schedule`, whenever it was recorded. */
  readonly prologue = new Schedule(this.tuning);
  /** The live surfaces, which end with the patcher. */
  readonly surfaces = new Set<SurfaceState>();
  /** The surfaces that the recorded work reads or writes. The next submit finishes them. */
  readonly touched = new Set<SurfaceState>();
  /** Set by texpatch/layers. Before a submit finishes any surface, it records the work that composites them. */
  update?: () => void;

  /** `destroy` frees the memory behind a handle. */
  constructor(maxSide: number, destroy: (handle: Handle) => void) {
    this.maxSide = Math.min(maxSide, MAX_TEXTURE_SIDE);
    this.resources = new Resources(() => this.isRecording, destroy);
    this.atlas = new Atlas(this.resources, this.tuning);
  }

  get isRecording(): boolean {
    return this.schedule.ops.length + this.prologue.ops.length + this.touched.size > 0;
  }

  get ops(): Op[] {
    return this.prologue.ops.concat(this.schedule.ops);
  }

  /** Forgets the recorded ops, once they are encoded or cancelled. */
  clearOps(): void {
    this.prologue.clear();
    this.schedule.clear();
  }
}
