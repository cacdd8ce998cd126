import type { PatchJob } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { Contender } from '../measure/trial.ts';
import { QUADS } from '../report/names.ts';
import code from '../wgsl/quads.wgsl?raw';

/** The nearest that fixed function comes to `over` on straight alpha: right only on opaque texels. */
const OVER: GPUBlendState = {
  color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
};
/** One draw cannot be interrupted on every GPU, so a very long one could trip the watchdog. */
const MOST_INSTANCES = 2 ** 17;

/** Draws with the rasteriser: one render pass, and an instance per patch. */
export const quads: Contender<PatchJob> = {
  name: QUADS,
  takes: ({ blend, mips }) => blend !== 'threshold' && !mips,
  open(scope, job) {
    const { device } = scope;
    const { width, height, blend, count, source } = job;
    const label = QUADS;
    const module = device.createShaderModule({ label, code });
    const layout = device.createBindGroupLayout({
      label,
      entries: [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: {} }],
    });
    const origin: GPUVertexAttribute = { shaderLocation: 0, offset: 0, format: 'uint32x2' };
    const pipeline = device.createRenderPipeline({
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
      primitive: { topology: 'triangle-strip' },
      vertex: {
        module,
        constants: { WIDTH: width, HEIGHT: height, PATCH_SIDE: source.width },
        buffers: [{ arrayStride: 8, stepMode: 'instance', attributes: [origin] }],
      },
      fragment: {
        module,
        entryPoint: blend === 'cutout' ? 'cutout' : 'plain',
        targets: [{ format: 'rgba8unorm', ...(blend === 'over' && { blend: OVER }) }],
      },
    });
    const entries = [{ binding: 0, resource: scope.upload(source).createView() }];
    const group = device.createBindGroup({ label, layout, entries });
    const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
    const positions = device.createBuffer({ label, size: 8 * count, usage });
    const surface = scope.surface(job);
    const target = { view: surface.createView(), loadOp: 'load', storeOp: 'store' } as const;
    const next = cycle(job.batches);

    return {
      batch: (timestampWrites) =>
        scope.submit((encoder) => {
          device.queue.writeBuffer(positions, 0, next());
          const pass = encoder.beginRenderPass({
            label,
            colorAttachments: [target],
            ...(timestampWrites && { timestampWrites }),
          });
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, group);
          pass.setVertexBuffer(0, positions);
          for (let first = 0; first < count; first += MOST_INSTANCES) {
            pass.draw(4, Math.min(MOST_INSTANCES, count - first), 0, first);
          }
          pass.end();
        }),
      read: scope.reader(surface),
    };
  },
};
