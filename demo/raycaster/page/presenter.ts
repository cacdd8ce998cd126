import code from './present.wgsl?raw';

const label = 'present';

/**
 * Shows a texture on a canvas. It draws, because a copy would need an rgba8unorm canvas, and showing
 * one crashes Firefox 157 wherever that composites in software.
 */
export class Presenter {
  readonly #device: GPUDevice;
  readonly #context: GPUCanvasContext;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipeline: GPURenderPipeline;

  constructor(device: GPUDevice, canvas: HTMLCanvasElement) {
    const format = navigator.gpu.getPreferredCanvasFormat();
    const module = device.createShaderModule({ label, code });
    const entries = [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: {} }];
    this.#device = device;
    this.#context = canvas.getContext('webgpu') as GPUCanvasContext;
    this.#context.configure({ device, format });
    this.#layout = device.createBindGroupLayout({ label, entries });
    this.#pipeline = device.createRenderPipeline({
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [this.#layout] }),
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
  }

  /** Gives the canvas the texture's size, and adds the pass that draws it there. */
  encode(encoder: GPUCommandEncoder, texture: GPUTexture): void {
    const { width, height } = texture;
    const { canvas } = this.#context;
    if (canvas.width !== width) Object.assign(canvas, { width, height });

    const view = this.#context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      label,
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    const entries = [{ binding: 0, resource: texture.createView() }];
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, this.#device.createBindGroup({ label, layout: this.#layout, entries }));
    pass.draw(3);
    pass.end();
  }
}
