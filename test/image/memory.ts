// Measures what exporting 16384² texels needs in Node besides the result. The adapter must reach that size.
//
//   npx tsx --expose-gc test/image/memory.ts noise|flat [COMPONENTS]

import { setTimeout } from 'node:timers/promises';
import { Patcher } from 'texpatch';
import { encodePng } from 'texpatch/image';
import { gpu } from '../support/dawn.ts';
import { requestDevice } from '../support/device.ts';
import { noise } from '../support/images.ts';
import { Meter } from '../support/meter.ts';

const side = 16384;
const [content, components = 4] = process.argv.slice(2);
const device = await requestDevice(gpu, { requiredLimits: { maxTextureDimension2D: side } });
const meter = new Meter(device);
const patcher = new Patcher(device);
const wall = patcher.createSurface({ width: side, height: side, components: Number(components) });
wall.fill([200, 100, 50, 255]);
if (content === 'noise') {
  // A row is further from its repeat than deflate looks.
  const xy = new Int32Array(side / 8).map((_, i) => (i % 2) * (i - 1) * 8);
  wall.applyMany(patcher.createSource(noise(side, 16)), xy);
}
await wall.read({ rect: { x: 0, y: 0, width: 1, height: 1 } });
// Garbage that is freed later would hide what the export takes.
gc();
await setTimeout(1000);

const before = { host: process.memoryUsage.rss(), gpu: meter.bytes, time: performance.now() };
meter.peakBytes = 0;
const { size } = await encodePng(wall);
const mebibytes = (bytes) => Math.round(bytes / 2 ** 20);
console.table({
  seconds: Math.round((performance.now() - before.time) / 1000),
  'result, MiB': mebibytes(size),
  'process besides the result, MiB': mebibytes(
    process.resourceUsage().maxRSS * 1024 - before.host - size,
  ),
  'GPU buffers, MiB': mebibytes(meter.peakBytes - before.gpu),
});
device.destroy();
