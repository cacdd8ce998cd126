/** A device with default limits and no features, unless asked. No adapter is a failure. */
export async function requestDevice(gpu, descriptor = {}, adapterOptions = {}) {
  const adapter = await gpu.requestAdapter(adapterOptions);
  if (!adapter) throw new Error('WebGPU has no adapter here, so the kernels cannot be tested.');
  return adapter.requestDevice(descriptor);
}
