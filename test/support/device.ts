/** A device with default limits and no features, unless asked. No adapter is a failure. */
export async function requestDevice(gpu, descriptor = {}, adapterOptions = {}) {
  const adapter = await gpu.requestAdapter(adapterOptions);
  if (!adapter) throw new Error('WebGPU has no adapter here, so the kernels cannot be tested.');
  return adapter.requestDevice(descriptor);
}

/** Every limit of an adapter or a device, as a plain object. */
export function limitsOf({ limits }) {
  const values = {};
  // They are getters of the prototype.
  for (const name in limits) if (typeof limits[name] === 'number') values[name] = limits[name];
  return values;
}
