// The pages' own art. It is computed from seeds, so it is the same on every run.

export { type Decal, decals } from './decals.ts';
export type { Art } from './draw.ts';
export { sky } from './sky.ts';
export { grate, SPRITE_WIDTH, type SpriteName, sprites } from './sprites.ts';
export { sampleTexture, walls } from './walls.ts';
