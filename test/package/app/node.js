import { create } from 'webgpu';
import { patch } from './out/patch.js';

globalThis.gpu = create([]);
console.log(JSON.stringify(await patch(globalThis.gpu)));
process.exit();
