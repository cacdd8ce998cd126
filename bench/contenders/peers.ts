// The contenders that need a browser. Nothing that runs in Node imports this.

import type { Peer } from '../loads/scale.ts';
import { DECAL_GEOMETRY, UV_SPACE } from '../report/names.ts';
import { canvas, canvasDabs } from './canvas.ts';
import { openDecalGeometry } from './decal-geometry.ts';
import { pixi } from './pixi.ts';
import { three, threeWithMips } from './three.ts';

export const PEERS: readonly Peer[] = [
  { patches: three, decals: { name: DECAL_GEOMETRY, open: (_, job) => openDecalGeometry(job) } },
  { patches: threeWithMips },
  { patches: pixi },
  { patches: canvas, brush: canvasDabs },
  {
    decals: {
      name: UV_SPACE,
      // Babylon.js is large, and takes part in one load.
      open: async (scope, job) => (await import('./babylon.ts')).openUvSpaceRenderer(scope, job),
    },
  },
];
