import type { BrushJob, PatchJob } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Contender } from '../measure/trial.ts';
import { QUADS } from '../report/names.ts';
import dabCode from '../wgsl/dabs.wgsl?raw';
import code from '../wgsl/quads.wgsl?raw';

/** The nearest that fixed function comes to `over` on straight alpha: right only on opaque texels. */
const OVER: GPUBlendState = {
  color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
};
/** One draw cannot be interrupted on every GPU, so a very long one could trip the watchdog. */
const MOST_INSTANCES = 2 ** 17;

const label = QUADS;

/** Submits one render pass onto a view. */
function render(
  scope: TrialScope,
  view: GPUTextureView,
  timestampWrites: GPUComputePassTimestampWrites | undefined,
  draw: (pass: GPURenderPassEncoder) => void,
): void {
  scope.submit((encoder) => {
    const pass = encoder.beginRenderPass({
      label,
      colorAttachments: [{ view, loadOp: 'load', storeOp: 'store' }],
      ...(timestampWrites && { timestampWrites }),
    });
    draw(pass);
    pass.end();
  });
}

/** Draws with the rasteriser: one render pass, and an instance per patch. */
export const quads: Contender<PatchJob> = {
  name: QUADS,
  takes: ({ blend, mips }) => blend !== 'threshold' && !mips,
  open(scope, job) {
    const { device } = scope;
    const { width, height, blend, count, source } = job;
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
    const view = surface.createView();
    const next = cycle(job.batches);

    return {
      batch(timestampWrites) {
        device.queue.writeBuffer(positions, 0, next());
        render(scope, view, timestampWrites, (pass) => {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, group);
          pass.setVertexBuffer(0, positions);
          for (let first = 0; first < count; first += MOST_INSTANCES) {
            pass.draw(4, Math.min(MOST_INSTANCES, count - first), 0, first);
          }
        });
      },
      read: scope.reader(surface),
    };
  },
};

/** An instance per dab, blended straight onto the surface. It has no opacity cap and no undo. */
export const quadDabs: Contender<BrushJob> = {
  name: QUADS,
  open(scope, job) {
    const { device } = scope;
    const { width, height, brush, frames } = job;
    const [RED, GREEN, BLUE] = brush.color.map((byte) => byte / 255);
    const module = device.createShaderModule({ label, code: dabCode });
    const dab: GPUVertexAttribute = { shaderLocation: 0, offset: 0, format: 'float32x4' };
    const pipeline = device.createRenderPipeline({
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [] }),
      primitive: { topology: 'triangle-strip' },
      vertex: {
        module,
        constants: { WIDTH: width, HEIGHT: height },
        buffers: [{ arrayStride: 16, stepMode: 'instance', attributes: [dab] }],
      },
      fragment: {
        module,
        constants: { RED, GREEN, BLUE, HARDNESS: brush.hardness },
        targets: [{ format: 'rgba8unorm', blend: OVER }],
      },
    });
    const size = Math.max(...frames.map(({ dabs }) => dabs.byteLength));
    const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
    const instances = device.createBuffer({ label, size, usage });
    const surface = scope.surface(job);
    const view = surface.createView();
    let next = cycle(frames);

    return {
      reset() {
        next = cycle(frames);
      },
      batch(timestampWrites) {
        const { dabs } = next();
        device.queue.writeBuffer(instances, 0, dabs);
        render(scope, view, timestampWrites, (pass) => {
          pass.setPipeline(pipeline);
          pass.setVertexBuffer(0, instances);
          pass.draw(4, dabs.length / 4);
        });
      },
      read: scope.reader(surface),
    };
  },
};
