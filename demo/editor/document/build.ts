// Makes a snapshot into work on the GPU, in steps, so that the page stays live.

import { Patcher, type Rect, type Texels, type Use } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import { strokeKernels } from 'texpatch/paint';
import { crop } from 'texpatch/reference';
import { CellSet, rectOf } from '../common/cells.ts';
import { type Depth, texelOf } from '../common/colour.ts';
import { type Size, whole } from '../common/geometry.ts';
import { arrayOf, bytesOf, formatOf, type HostImage } from '../common/host-image.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { ignoresAlpha } from '../model/json.ts';
import { type EditTarget, historyTarget } from './edit-target.ts';
import type { Origin, Snapshot, Tile } from './snapshot.ts';
import { type AnySurface, Work } from './work.ts';

const MAX_SIDE = 16384;
/** Drivers refuse one allocation much larger than this, even with memory to spare. */
const MAX_BYTES = 2 ** 30;
const BLOCK_SIDE = 1024;
const TEXELS_PER_STEP = 2048 * 2048;

/**
 * Every stroke, and a stamp at its first settings and when it is scaled. Any other blend or option runs
 * on the general kernels, which `prepare` also compiles, until its own is ready.
 */
const TOOL_USES: readonly Use[] = [
  { blend: 'over', kernels: strokeKernels },
  { blend: 'over', filter: 'linear', scale: 0.5 },
];

/** Whether a texture is too large to be one GPU texture. Its pages then exist only once written. */
export const needsPages = (device: GPUDevice, size: Size, depth: Depth): boolean =>
  Math.max(size.width, size.height) > Math.min(device.limits.maxTextureDimension2D, MAX_SIDE) ||
  bytesOf(size, depth) > MAX_BYTES;

function createSurface(patcher: Patcher, shape: Omit<HostImage, 'data'>): AnySurface {
  const { width, height, depth, components } = shape;
  const format = formatOf(depth);
  const options = { width, height, format, components, mips: true, label: 'texture' };
  return needsPages(patcher.device, shape, depth)
    ? new PagedSurface(patcher, options)
    : patcher.createSurface(options);
}

const put = (surface: AnySurface, { x, y, width, height }: Rect, data: Texels): void =>
  surface.write({ width, height, data }, { x, y });

/** Writes many parts of a surface, a step's worth at a time. `load` gives the write of one. */
async function inSteps<Part extends Rect>(
  { patcher }: AnySurface,
  parts: readonly Part[],
  load: (part: Part) => Promise<() => void>,
  { signal, onProgress }: Progress,
): Promise<void> {
  const count = Math.ceil(TEXELS_PER_STEP / (parts[0]?.width * parts[0]?.height));
  for (let start = 0; start < parts.length; start += count) {
    const writes = await Promise.all(parts.slice(start, start + count).map(load));
    for (const write of writes) write();
    patcher.submit();
    await patcher.settled();
    await unlessAborted(patcher.device.queue.onSubmittedWorkDone(), signal);
    onProgress(Math.min((start + count) / parts.length, 1));
  }
}

async function imageOf(origin: Origin & { data: Blob }, progress: Progress): Promise<HostImage> {
  if (origin.kind === 'file') return decode(origin.data, progress);
  const { width, height } = origin;
  return { width, height, depth: '8-bit', data: new Uint8Array(await origin.data.arrayBuffer()) };
}

async function raise(
  patcher: Patcher,
  origin: Origin,
  progress: Progress,
  decoded: HostImage | undefined,
): Promise<{ surface: AnySurface } & Pick<HostImage, 'depth' | 'fileTags'>> {
  const start = decoded ?? (origin.kind === 'blank' ? origin : await imageOf(origin, progress));
  const { depth } = start;
  const uses = TOOL_USES.map((use) => ({ ...use, format: formatOf(depth) }));
  await unlessAborted(patcher.prepare(uses), progress.signal);
  const surface = createSurface(patcher, start);
  await patcher.settled();
  const blocks = [...new CellSet(start, BLOCK_SIDE).cover([whole(start)])].map(rectOf);
  if ('data' in start) {
    const image = { ...start, format: surface.format };
    const upload = async (block: Rect) => () => put(surface, block, crop(image, block).data);
    await inSteps(surface, blocks, upload, progress);
  } else if (start.colour) {
    const texel = texelOf(start.colour, depth);
    await inSteps(surface, blocks, async (block) => () => surface.fill(texel, block), progress);
  }
  return { surface, depth, fileTags: 'data' in start ? start.fileTags : undefined };
}

export interface BuildOptions {
  /** The origin's texels, where the caller has them already. */
  readonly decoded?: HostImage;
  /** Makes a ledger among peers, for whom the snapshot as a whole is the original. */
  readonly share?: ((surface: AnySurface) => EditTarget) | undefined;
}

export async function build(
  device: GPUDevice,
  snapshot: Snapshot,
  progress: Progress,
  { decoded, share }: BuildOptions = {},
): Promise<Work> {
  const patcher = new Patcher(device);
  try {
    const { surface, depth, fileTags } = await raise(
      patcher,
      snapshot.basis.origin,
      progress,
      decoded,
    );
    const load = async (tile: Tile): Promise<() => void> => {
      const data = new (arrayOf(depth))(await tile.data.arrayBuffer());
      return () => put(surface, tile, data);
    };
    const recover = (): Promise<void> => inSteps(surface, snapshot.tiles, load, progress);
    const { model } = snapshot.basis;
    const opaque = model !== undefined && (await ignoresAlpha(model));
    if (share) await recover();
    progress.signal.throwIfAborted();
    const editTarget = share?.(surface) ?? (await historyTarget(surface, recover));
    return new Work(surface, { depth, fileTags }, editTarget, snapshot, opaque);
  } catch (error) {
    patcher.destroy();
    throw error;
  }
}
