import { afterAll, test } from 'vitest';
import { create } from 'webgpu';
import { openBench } from './rig.ts';

/** WebGPU in Node. The process aborts if this object is ever collected. */
export const gpu = create([]);

/** Gives a `test` whose body gets a new rig, on one device for the whole file. */
export async function useDawn() {
  const { device, run } = await openBench(gpu);
  afterAll(() => device.destroy());
  return (name, body) => test(name, () => run(body));
}
