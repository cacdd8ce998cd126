/** A premultiplied 8-bit texture as a canvas. The browser divides by alpha when it copies from that. */
export function canvasOf(device: GPUDevice, texture: GPUTexture): OffscreenCanvas {
  const { width, height } = texture;
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = texture.format.replace('-srgb', '') as GPUTextureFormat;
  context.configure({
    device,
    format,
    usage: GPUTextureUsage.COPY_DST,
    alphaMode: 'premultiplied',
  });
  const encoder = device.createCommandEncoder({ label: 'texpatch premultiplied' });
  encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, [
    width,
    height,
  ]);
  device.queue.submit([encoder.finish()]);
  return canvas;
}
