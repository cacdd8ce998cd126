// Watching what a contender asks of WebGPU, from outside it.

/** Calls `listener` with each result of one object's method, until the returned function is called. */
export function spy<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  listener: (result: Owner[Name] extends (...args: never[]) => infer Made ? Made : never) => void,
): () => void {
  const method = owner[name] as (...args: unknown[]) => never;
  const value = (...args: unknown[]): unknown => {
    const result = method.apply(owner, args);
    listener(result);
    return result;
  };
  Object.defineProperty(owner, name, { value, configurable: true });
  return () => void Reflect.deleteProperty(owner, name);
}

/** The dispatches, draws and copies that `work` encodes, and the dispatches alone. */
export function countCommands(
  device: GPUDevice,
  work: () => void,
): Record<'commands' | 'dispatches', number> {
  let [others, dispatches] = [0, 0];
  const count = (): void => void others++;
  const stop = spy(device, 'createCommandEncoder', (encoder) => {
    const copies = ['copyTextureToTexture', 'copyTextureToBuffer', 'copyBufferToTexture'] as const;
    for (const name of copies) spy(encoder, name, count);
    spy(encoder, 'beginComputePass', (pass) => {
      spy(pass, 'dispatchWorkgroups', () => dispatches++);
      spy(pass, 'dispatchWorkgroupsIndirect', () => dispatches++);
    });
    spy(encoder, 'beginRenderPass', (pass) => {
      for (const name of ['draw', 'drawIndexed', 'executeBundles'] as const) spy(pass, name, count);
    });
  });
  try {
    work();
  } finally {
    stop();
  }
  return { commands: others + dispatches, dispatches };
}
