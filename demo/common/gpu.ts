// The device that every page starts from.

/** A device with the adapter's largest textures and buffers. A rejection's message is fit to show. */
export async function openDevice(): Promise<GPUDevice> {
  if (!navigator.gpu) {
    throw new Error(
      'This browser has no WebGPU. Open the page in a current Chrome, Edge or Firefox, over https or on localhost.',
    );
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    throw new Error(
      "WebGPU found no graphics adapter. Turn on graphics acceleration in the browser's settings, or update the graphics driver.",
    );
  }
  const { maxTextureDimension2D, maxBufferSize } = adapter.limits;
  return adapter.requestDevice({
    label: 'texpatch demo',
    requiredLimits: { maxTextureDimension2D, maxBufferSize },
  });
}

/** Whether the device is emulated on the CPU, and so needs smaller defaults. */
export function isSoftware({ adapterInfo }: GPUDevice): boolean {
  const { isFallbackAdapter, architecture, description } = adapterInfo;
  return isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(`${architecture} ${description}`);
}
