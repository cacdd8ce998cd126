import { ExternalTexture, Vector2, WebGPURenderer } from 'three/webgpu';
import type { PatchJob } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Contender, Trial } from '../measure/trial.ts';
import { THREE, THREE_MIPS } from '../report/names.ts';

/** `renderer.copyTextureToTexture`, between textures that are on the GPU already. It cannot blend. */
async function open(scope: TrialScope, job: PatchJob, automaticMips: boolean): Promise<Trial> {
  const renderer = await new WebGPURenderer({ device: scope.device }).init();
  const surface = scope.surface(job);
  const [from, to] = [scope.upload(job.source), surface].map((texture) => {
    const image = { width: texture.width, height: texture.height };
    const generateMipmaps = automaticMips && texture === surface;
    return Object.assign(new ExternalTexture(texture), { image, generateMipmaps });
  });
  const next = cycle(job.batches);
  const position = new Vector2();
  return {
    batch() {
      const xy = next();
      for (let i = 0; i < xy.length; i += 2) {
        renderer.copyTextureToTexture(from, to, null, position.set(xy[i], xy[i + 1]));
      }
    },
    read: scope.reader(surface),
    close: () => renderer.dispose(),
  };
}

/** It submits once a patch, so it gets no larger batches. On a surface with mips it leaves them stale. */
export const three: Contender<PatchJob> = {
  name: THREE,
  mostPatches: 10_000,
  takes: ({ blend }) => blend === 'replace',
  open: (scope, job) => open(scope, job, false),
};

/** The default for a texture with mips: every copy rebuilds them all. */
export const threeWithMips: Contender<PatchJob> = {
  name: THREE_MIPS,
  takes: ({ blend, mips = false }) => blend === 'replace' && mips,
  open: (scope, job) => open(scope, job, true),
};
