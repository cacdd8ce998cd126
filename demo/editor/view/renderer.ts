import type { Pane } from './panes.ts';
import code from './show.wgsl?raw';

/** The fields of `ViewUniforms` in show.wgsl that are not the canvas's size. */
export interface ViewUniforms {
  readonly checker: number;
  readonly grid: number;
  readonly channel: number;
  readonly gain: number;
}

const UNIFORM_BYTES = 32;
const PANE_BYTES = 32;

function createPipeline(device: GPUDevice, format: GPUTextureFormat): GPURenderPipeline {
  const label = 'flat view';
  const module = device.createShaderModule({ label, code });
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const entries: GPUBindGroupLayoutEntry[] = [
    { binding: 0, visibility: VERTEX | FRAGMENT, buffer: {} },
    { binding: 1, visibility: FRAGMENT, texture: { sampleType: 'unfilterable-float' } },
  ];
  const bindGroupLayouts = [device.createBindGroupLayout({ label, entries })];
  const attributes: GPUVertexAttribute[] = [
    { shaderLocation: 0, offset: 0, format: 'float32x4' },
    { shaderLocation: 1, offset: 16, format: 'float32x4' },
  ];
  return device.createRenderPipeline({
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts }),
    vertex: { module, buffers: [{ arrayStride: PANE_BYTES, stepMode: 'instance', attributes }] },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: 'triangle-strip' },
  });
}

/** Draws panes on a canvas. Around them it is transparent. */
export class Renderer {
  readonly #device: GPUDevice;
  readonly #context: GPUCanvasContext;
  readonly #pipeline: GPURenderPipeline;
  readonly #uniforms: GPUBuffer;
  readonly #zeros: GPUTexture;
  /** By level. */
  readonly #bindGroups = new WeakMap<GPUTexture, GPUBindGroup[]>();
  #panes: GPUBuffer;

  constructor(device: GPUDevice, canvas: HTMLCanvasElement) {
    const format = navigator.gpu.getPreferredCanvasFormat();
    this.#device = device;
    this.#context = canvas.getContext('webgpu') as GPUCanvasContext;
    this.#context.configure({ device, format, alphaMode: 'premultiplied' });
    this.#pipeline = createPipeline(device, format);
    this.#uniforms = this.#createBuffer('uniforms', UNIFORM_BYTES, GPUBufferUsage.UNIFORM);
    this.#panes = this.#createBuffer('panes', PANE_BYTES, GPUBufferUsage.VERTEX);
    this.#zeros = device.createTexture({
      label: 'unwritten page',
      format: 'rgba8unorm',
      size: [1, 1],
      usage: GPUTextureUsage.TEXTURE_BINDING,
    });
  }

  draw(panes: readonly Pane[], { checker, grid, channel, gain }: ViewUniforms): void {
    const device = this.#device;
    const target = this.#context.getCurrentTexture();
    const uniforms = Float32Array.of(target.width, target.height, checker, grid, channel, gain);
    device.queue.writeBuffer(this.#uniforms, 0, uniforms);
    this.#upload(panes);

    const encoder = device.createCommandEncoder({ label: 'flat view' });
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(this.#pipeline);
    pass.setVertexBuffer(0, this.#panes);
    panes.forEach(({ texture = this.#zeros, level }, index) => {
      pass.setBindGroup(0, this.#bindGroup(texture, level));
      pass.draw(4, 1, 0, index);
    });
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    for (const resource of [this.#uniforms, this.#panes, this.#zeros]) resource.destroy();
  }

  #createBuffer(label: string, size: number, usage: number): GPUBuffer {
    return this.#device.createBuffer({ label, size, usage: usage | GPUBufferUsage.COPY_DST });
  }

  #upload(panes: readonly Pane[]): void {
    const data = Float32Array.from(
      panes.flatMap(({ pixels: { x, y, width, height }, first, step }) => [
        ...[x, y, width, height],
        ...[first.x, first.y, step.x, step.y],
      ]),
    );
    if (data.byteLength > this.#panes.size) {
      this.#panes.destroy();
      this.#panes = this.#createBuffer('panes', 2 * data.byteLength, GPUBufferUsage.VERTEX);
    }
    this.#device.queue.writeBuffer(this.#panes, 0, data);
  }

  #bindGroup(texture: GPUTexture, level: number): GPUBindGroup {
    const levels = this.#bindGroups.get(texture) ?? [];
    this.#bindGroups.set(texture, levels);
    levels[level] ??= this.#device.createBindGroup({
      label: `${texture.label} level ${level}`,
      layout: this.#pipeline.getBindGroupLayout(0),
      entries: [
        { binding: 0, resource: { buffer: this.#uniforms } },
        { binding: 1, resource: texture.createView({ baseMipLevel: level, mipLevelCount: 1 }) },
      ],
    });
    return levels[level];
  }
}
