// Makes a snapshot into work on the GPU, in steps, so that the page stays live.

import { Patcher, type Rect, type Texels } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import { crop } from 'texpatch/reference';
import { CellSet, rectOf } from '../common/cells.ts';
import { type Depth, texelOf } from '../common/colour.ts';
import { type Size, whole } from '../common/geometry.ts';
import { arrayOf, formatOf, type Picture } from '../common/picture.ts';
import { MemoryError } from '../feedback/faults.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { historyLedger, type Ledger } from './ledger.ts';
import type { Origin, Snapshot, Tile } from './snapshot.ts';
import { type Sheet, Work } from './work.ts';

const BLOCK_SIDE = 1024;
const TEXELS_PER_STEP = 2048 * 2048;

/** Runs `work`, and throws if the GPU had no room for it. */
async function withRoom<Result>(device: GPUDevice, work: () => Result): Promise<Result> {
  // Every use of a texture that could not be made is an error too, which says nothing new.
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const result = (async () => work())();
  const errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
  const [value, [memory, validation]] = await Promise.all([result, errors]);
  if (memory) throw new MemoryError(memory.message);
  if (validation) throw new Error(validation.message);
  return value;
}

function createSheet(patcher: Patcher, { width, height }: Size, depth: Depth): Sheet {
  const options = { width, height, format: formatOf(depth), mips: true, label: 'texture' };
  const fits = Math.max(width, height) <= patcher.device.limits.maxTextureDimension2D;
  return fits ? patcher.createSurface(options) : new PagedSurface(patcher, options);
}

function put(surface: Sheet, { x, y, width, height }: Rect, data: Texels): void {
  const source = surface.patcher.createSource({ width, height, data, format: surface.format });
  surface.apply(source, { x, y });
  source.destroy();
}

/** Writes many parts of a surface, a step's worth at a time. `prepare` gives the write of one. */
async function inSteps<Part extends Rect>(
  { patcher }: Sheet,
  parts: readonly Part[],
  prepare: (part: Part) => Promise<() => void>,
  { signal, onProgress }: Progress,
): Promise<void> {
  const count = Math.ceil(TEXELS_PER_STEP / (parts[0]?.width * parts[0]?.height));
  for (let start = 0; start < parts.length; start += count) {
    const writes = await Promise.all(parts.slice(start, start + count).map(prepare));
    await withRoom(patcher.device, () => {
      for (const write of writes) write();
      patcher.submit();
    });
    await unlessAborted(patcher.device.queue.onSubmittedWorkDone(), signal);
    onProgress(Math.min((start + count) / parts.length, 1));
  }
}

async function pictureOf(origin: Origin & { data: Blob }, signal: AbortSignal): Promise<Picture> {
  if (origin.kind === 'file') return decode(origin.data, signal);
  const { width, height } = origin;
  return { width, height, depth: '8-bit', data: new Uint8Array(await origin.data.arrayBuffer()) };
}

async function raise(
  patcher: Patcher,
  origin: Origin,
  progress: Progress,
): Promise<{ surface: Sheet; depth: Depth }> {
  const start = origin.kind === 'blank' ? origin : await pictureOf(origin, progress.signal);
  const { depth } = start;
  const surface = await withRoom(patcher.device, () => createSheet(patcher, start, depth));
  const blocks = [...new CellSet(start, BLOCK_SIDE).cover([whole(start)])].map(rectOf);
  if ('data' in start) {
    const image = { ...start, format: surface.format };
    const upload = async (block: Rect) => () => put(surface, block, crop(image, block).data);
    await inSteps(surface, blocks, upload, progress);
  } else if (start.colour) {
    const texel = texelOf(start.colour, depth);
    await inSteps(surface, blocks, async (block) => () => surface.fill(texel, block), progress);
  }
  return { surface, depth };
}

/** With `share`, that makes the ledger, and the snapshot as a whole counts as the original. */
export async function build(
  device: GPUDevice,
  snapshot: Snapshot,
  progress: Progress,
  share?: (surface: Sheet) => Ledger,
): Promise<Work> {
  const patcher = new Patcher(device);
  try {
    const { surface, depth } = await raise(patcher, snapshot.basis.origin, progress);
    const load = async (tile: Tile): Promise<() => void> => {
      const data = new (arrayOf(depth))(await tile.data.arrayBuffer());
      return () => put(surface, tile, data);
    };
    const recover = (): Promise<void> => inSteps(surface, snapshot.tiles, load, progress);
    if (share) await recover();
    progress.signal.throwIfAborted();
    const ledger = share?.(surface) ?? (await historyLedger(surface, recover));
    return new Work(surface, depth, ledger, snapshot);
  } catch (error) {
    // Its last commands may use textures that were never made.
    await withRoom(device, () => patcher.destroy()).catch(() => {});
    throw error;
  }
}
