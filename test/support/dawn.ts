import { create } from 'webgpu';

/** WebGPU in Node. The process aborts if this object is ever collected. */
export const gpu = create([]);
