// Hand-written compute kernels: the two ceilings, and a dispatch per patch.

import type { PatchJob, Size } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Contender, Trial } from '../measure/trial.ts';
import { BARE_COPY, DISPATCHES, STORE_ONLY } from '../report/names.ts';
import bareCopyCode from '../wgsl/bare_copy.wgsl?raw';
import onePatchCode from '../wgsl/one_patch.wgsl?raw';
import overCode from '../wgsl/one_patch_over.wgsl?raw';
import storeOnlyCode from '../wgsl/store_only.wgsl?raw';

type Binding = readonly [
  Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>,
  GPUBindingResource,
];

interface Kernel {
  readonly label: string;
  readonly code: string;
  readonly constants?: Record<string, number>;
  readonly bindings: readonly Binding[];
}

const reading = (texture: GPUTexture): Binding => [{ texture: {} }, texture.createView()];
const writing = (texture: GPUTexture): Binding => [
  { storageTexture: { format: texture.format } },
  texture.createView(),
];

interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly group: GPUBindGroup;
}

function compile(
  { device }: TrialScope,
  { label, code, constants = {}, bindings }: Kernel,
): Compiled {
  const visibility = GPUShaderStage.COMPUTE;
  const layout = device.createBindGroupLayout({
    label,
    entries: bindings.map(([kind], binding) => ({ binding, visibility, ...kind })),
  });
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code }), constants },
  });
  const entries = bindings.map(([, resource], binding) => ({ binding, resource }));
  return { pipeline, group: device.createBindGroup({ label, layout, entries }) };
}

/** A trial whose batch is one compute pass. */
const passTrial = (
  scope: TrialScope,
  surface: GPUTexture,
  encode: (pass: GPUComputePassEncoder) => void,
): Trial => ({
  batch: (timestampWrites) =>
    scope.submit((encoder) => {
      const pass = encoder.beginComputePass({
        label: 'batch',
        ...(timestampWrites && { timestampWrites }),
      });
      encode(pass);
      pass.end();
    }),
  read: scope.reader(surface),
});

/** A trial whose batch is one dispatch. */
function kernelTrial(
  scope: TrialScope,
  surface: GPUTexture,
  kernel: Kernel,
  across: number,
  down: number,
): Trial {
  const { pipeline, group } = compile(scope, kernel);
  return passTrial(scope, surface, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(across, down);
  });
}

/** For one patch that never moves. */
export const bareCopy: Contender<PatchJob> = {
  name: BARE_COPY,
  takes: ({ blend }) => blend === 'replace',
  open(scope, job) {
    const { source, batches } = job;
    const surface = scope.surface(job);
    const kernel = {
      label: BARE_COPY,
      code: bareCopyCode,
      constants: { X: batches[0][0], Y: batches[0][1] },
      bindings: [reading(scope.upload(source)), writing(surface)],
    };
    return kernelTrial(scope, surface, kernel, source.width / 16, source.height / 32);
  },
};

export const storeOnly: Contender<Size> = {
  name: STORE_ONLY,
  open(scope, size) {
    const surface = scope.surface(size);
    const kernel = { label: STORE_ONLY, code: storeOnlyCode, bindings: [writing(surface)] };
    return kernelTrial(
      scope,
      surface,
      kernel,
      Math.ceil(size.width / 32),
      Math.ceil(size.height / 32),
    );
  },
};

/** A kernel has one bind group for every patch: a dynamic offset picks its index from a table made once. */
export const dispatches: Contender<PatchJob> = {
  name: DISPATCHES,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => blend !== 'threshold' && !mips,
  open(scope, job) {
    const { device } = scope;
    const { source, count } = job;
    const { COPY_DST, STORAGE, UNIFORM } = GPUBufferUsage;
    const buffer = (label: string, size: number, usage: number): GPUBuffer =>
      device.createBuffer({ label, size, usage: usage | COPY_DST });
    const stride = device.limits.minUniformBufferOffsetAlignment;
    const positions = buffer('positions', 8 * count, STORAGE);
    const indices = buffer('indices', stride * count, UNIFORM);
    const table = new Uint32Array(indices.size / 4);
    for (let i = 0; i < count; i++) table[(i * stride) / 4] = i;
    device.queue.writeBuffer(indices, 0, table);

    const surface = scope.surface(job);
    const texels = scope.upload(source);
    const placement: Binding[] = [
      [{ buffer: { type: 'read-only-storage' } }, { buffer: positions }],
      [{ buffer: { hasDynamicOffset: true } }, { buffer: indices, size: 4 }],
    ];
    const storing = (from: GPUTexture): Kernel => ({
      label: 'one patch',
      code: onePatchCode,
      constants: { CUTOUT: Number(job.blend === 'cutout') },
      bindings: [reading(from), writing(surface), ...placement],
    });
    const blending = (): Kernel[] => {
      const scratch = device.createTexture({
        label: 'blended patch',
        format: surface.format,
        size: [source.width, source.height],
        usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING,
      });
      const bindings = [reading(texels), writing(scratch), ...placement, reading(surface)];
      return [{ label: 'one patch, over', code: overCode, bindings }, storing(scratch)];
    };
    const kernels = (job.blend === 'over' ? blending() : [storing(texels)]).map((kernel) =>
      compile(scope, kernel),
    );
    const next = cycle(job.batches);
    const offsets = Uint32Array.from({ length: count }, (_, i) => i * stride);
    const [across, down] = [Math.ceil(source.width / 16), Math.ceil(source.height / 32)];
    return passTrial(scope, surface, (pass) => {
      device.queue.writeBuffer(positions, 0, next());
      for (let i = 0; i < count; i++) {
        for (const { pipeline, group } of kernels) {
          if (i === 0 || kernels.length > 1) pass.setPipeline(pipeline);
          pass.setBindGroup(0, group, offsets, i, 1);
          pass.dispatchWorkgroups(across, down);
        }
      }
    });
  },
};
