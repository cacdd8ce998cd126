// The contenders that need a browser. Nothing that runs in Node imports this.

import { canvas, canvasDabs } from './canvas.ts';
import { pixi } from './pixi.ts';
import { three, threeWithMips } from './three.ts';

export const PEERS = [three, threeWithMips, pixi, { ...canvas, brush: canvasDabs }];
