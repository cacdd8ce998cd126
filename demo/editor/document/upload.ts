// Puts texels on the GPU in steps, so that the page stays live.

import type { Editable, Patcher, Rect } from 'texpatch';
import type { Output } from 'texpatch/layers';
import { PagedSurface } from 'texpatch/paged';
import { crop } from 'texpatch/reference';
import { CellSet, rectOf } from '../common/cells.ts';
import type { Depth } from '../common/colour.ts';
import { type Size, whole } from '../common/geometry.ts';
import { bytesOf, formatOf, type HostImage } from '../common/host-image.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import type { Tile } from './snapshot.ts';

const MAX_SIDE = 16384;
/** Drivers refuse one allocation much larger than this, even with memory to spare. */
const MAX_BYTES = 2 ** 30;
const BLOCK_SIDE = 1024;
const TEXELS_PER_STEP = 2048 * 2048;

/** A map's first texels: an image, or one texel everywhere, or with neither all clear. */
export type MapStart =
  HostImage | (Omit<HostImage, 'data'> & { readonly texel?: number[] | undefined });

/** Whether a texture is too large to be one GPU texture. Its pages then exist only once written. */
export const needsPages = (device: GPUDevice, size: Size, depth: Depth): boolean =>
  Math.max(size.width, size.height) > Math.min(device.limits.maxTextureDimension2D, MAX_SIDE) ||
  bytesOf(size, depth) > MAX_BYTES;

/** Writes many parts, a step's worth at a time. `load` gives the write of one. */
async function inSteps<Part extends Rect>(
  patcher: Patcher,
  parts: readonly Part[],
  load: (part: Part) => Promise<() => void>,
  { signal, onProgress }: Progress,
): Promise<void> {
  const largest = parts.reduce((most, { width, height }) => Math.max(most, width * height), 1);
  const count = Math.ceil(TEXELS_PER_STEP / largest);
  for (let start = 0; start < parts.length; start += count) {
    const writes = await Promise.all(parts.slice(start, start + count).map(load));
    for (const write of writes) write();
    patcher.submit();
    await patcher.settled();
    await unlessAborted(patcher.device.queue.onSubmittedWorkDone(), signal);
    onProgress(Math.min((start + count) / parts.length, 1));
  }
}

export async function createMap(
  patcher: Patcher,
  start: MapStart,
  progress: Progress,
): Promise<Output> {
  const { width, height, depth, components } = start;
  const format = formatOf(depth);
  const options = { width, height, format, components, mips: true, label: 'texture' };
  const surface = needsPages(patcher.device, start, depth)
    ? new PagedSurface(patcher, { ...options, budget: Infinity })
    : patcher.createSurface(options);
  await patcher.settled();
  const blocks = [...new CellSet(start, BLOCK_SIDE).cover([whole(start)])].map(rectOf);
  if ('data' in start) {
    const image = { ...start, format };
    const upload = async (block: Rect) => () =>
      surface.write(crop(image, block), { x: block.x, y: block.y });
    await inSteps(patcher, blocks, upload, progress);
  } else if (start.texel) {
    const { texel } = start;
    await inSteps(patcher, blocks, async (block) => () => surface.fill(texel, block), progress);
  }
  return surface;
}

export function writeTiles(
  patcher: Patcher,
  tiles: readonly Tile[],
  surfaceOf: (tile: Tile) => Editable | undefined,
  progress: Progress,
): Promise<void> {
  const load = async (tile: Tile): Promise<() => void> => {
    const [surface, { x, y, width, height }] = [surfaceOf(tile), tile];
    const Texels = surface?.format.endsWith('float') ? Float32Array : Uint8Array;
    const data = new Texels(await tile.data.arrayBuffer());
    return () => surface?.write({ width, height, data }, { x, y });
  };
  return inSteps(patcher, tiles, load, progress);
}
