// A user's program. It imports every entry that needs no peer.

import { History, Patcher } from 'texpatch';
import { encodeImage, encodePng, loadImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';
import { createImage } from 'texpatch/reference';
import { ApplyTextureNode } from 'texpatch/scene';

export async function patch(gpu: GPU): Promise<number[]> {
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error('There is no adapter.');
  const patcher = new Patcher(await adapter.requestDevice());
  const wall = patcher.createSurface(createImage({ width: 1, height: 1, data: [0, 0, 255, 255] }));
  const decal = patcher.createSource(createImage({ width: 1, height: 1, data: [255, 0, 0, 128] }));
  const history = new History(wall);
  wall.apply(decal, { blend: 'over' });
  history.undo();
  history.redo();

  const target = new PagedSurface(patcher, { width: 1, height: 1 });
  // Through a WebP, whose codec is WebAssembly on a thread of its own, and then a PNG.
  const copy = patcher.createSurface(await loadImage(await encodeImage(wall, { type: 'webp' })));
  const load = async () => patcher.createSource(await loadImage(await encodePng(copy)));
  const node = new ApplyTextureNode(patcher, { target, load });
  await Promise.all([node.message('file wall.png'), node.message('apply')]);
  const texels = await target.read();
  patcher.device.destroy();
  return [...texels];
}
