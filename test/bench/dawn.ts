import { globals } from 'webgpu';

// The contenders name usage flags as a browser does.
Object.assign(globalThis, globals);

export { gpu } from '../support/dawn.ts';
