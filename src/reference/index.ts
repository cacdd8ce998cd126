// texpatch's operations as plain loops over typed arrays: what the kernels must equal. It shares
// only types with the rest, and does not check its arguments.

export { apply, applyMany, preview } from './apply.ts';
export { blur, hueSaturation, invert, levels, normalsFromHeights, sharpen } from './filters.ts';
export { History } from './history.ts';
export { createImage, crop, type Image } from './image.ts';
export { flatten, type Layer } from './layers.ts';
export { UvMesh } from './mesh.ts';
export { mips } from './mips.ts';
export { fill, restore, type Saved, save } from './save.ts';
export { paintStrips } from './strips.ts';
export { Stroke } from './stroke.ts';
