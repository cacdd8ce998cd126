// Hand-written compute kernels: the two ceilings, and a dispatch per patch.

import type { PatchJob, Size } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { Stage } from '../measure/stage.ts';
import type { Contender, Trial } from '../measure/trial.ts';
import { BARE_COPY, DISPATCHES, STORE_ONLY } from '../report/names.ts';
import bareCopyCode from '../wgsl/bare_copy.wgsl?raw';
import onePatchCode from '../wgsl/one_patch.wgsl?raw';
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

/** A trial whose batch is one pass of one kernel. */
function kernelTrial(
  stage: Stage,
  surface: GPUTexture,
  { label, code, constants = {}, bindings }: Kernel,
  dispatch: (pass: GPUComputePassEncoder, group: GPUBindGroup) => void,
): Trial {
  const { device } = stage;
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
  const group = device.createBindGroup({ label, layout, entries });
  return {
    batch: (timestampWrites) =>
      stage.submit((encoder) => {
        const pass = encoder.beginComputePass({
          label,
          ...(timestampWrites && { timestampWrites }),
        });
        pass.setPipeline(pipeline);
        dispatch(pass, group);
        pass.end();
      }),
    read: stage.reader(surface),
  };
}

/** For one patch that never moves. */
export const bareCopy: Contender<PatchJob> = {
  name: BARE_COPY,
  takes: ({ blend }) => blend === 'replace',
  open(stage, job) {
    const { source, batches } = job;
    const surface = stage.surface(job);
    const kernel = {
      label: BARE_COPY,
      code: bareCopyCode,
      constants: { X: batches[0][0], Y: batches[0][1] },
      bindings: [reading(stage.upload(source)), writing(surface)],
    };
    return kernelTrial(stage, surface, kernel, (pass, group) => {
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(source.width / 16, source.height / 32);
    });
  },
};

export const storeOnly: Contender<Size> = {
  name: STORE_ONLY,
  open(stage, size) {
    const surface = stage.surface(size);
    const kernel = { label: STORE_ONLY, code: storeOnlyCode, bindings: [writing(surface)] };
    return kernelTrial(stage, surface, kernel, (pass, group) => {
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(Math.ceil(size.width / 32), Math.ceil(size.height / 32));
    });
  },
};

/** One bind group serves every dispatch: a dynamic offset picks its index from a table made once. */
export const dispatches: Contender<PatchJob> = {
  name: DISPATCHES,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => (blend === 'replace' || blend === 'cutout') && !mips,
  open(stage, job) {
    const { device } = stage;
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

    const surface = stage.surface(job);
    const kernel: Kernel = {
      label: 'one patch',
      code: onePatchCode,
      constants: { CUTOUT: Number(job.blend === 'cutout') },
      bindings: [
        reading(stage.upload(source)),
        writing(surface),
        [{ buffer: { type: 'read-only-storage' } }, { buffer: positions }],
        [{ buffer: { hasDynamicOffset: true } }, { buffer: indices, size: 4 }],
      ],
    };
    const next = cycle(job.batches);
    const offsets = Uint32Array.from({ length: count }, (_, i) => i * stride);
    const [across, down] = [Math.ceil(source.width / 16), Math.ceil(source.height / 32)];
    return kernelTrial(stage, surface, kernel, (pass, group) => {
      device.queue.writeBuffer(positions, 0, next());
      for (let i = 0; i < count; i++) {
        pass.setBindGroup(0, group, offsets, i, 1);
        pass.dispatchWorkgroups(across, down);
      }
    });
  },
};
