import type { CheckedRead } from '../check/reading.ts';
import { outOfMemory } from '../common/errors.ts';
import { FORMATS } from '../common/formats.ts';
import { roundUp } from '../common/numbers.ts';
import { bands, overlap, type Rect } from '../common/rect.ts';
import { fromStorageLayout, type Texels } from '../common/texels.ts';
import { updateMips } from '../edit/stages.ts';
import type { Capture, SurfaceState } from '../edit/surface-state.ts';
import { allows, MAP_READ, ROW_ALIGNMENT, TextureUsage } from '../gpu/usage.ts';
import type { BufferHandle, Region } from '../memory/handles.ts';
import type { Basis } from '../memory/rollback.ts';
import { footprint } from '../plan/mips.ts';
import type { Runtime } from './runtime.ts';

/**
 * Reads a rectangle in bands of rows, as it is at this call. `room` gives an array for a band's texels, and
 * `use` gets them filled.
 *
 * A band is copied to a buffer shortly before its turn, or earlier if a command is about to change it. The
 * next `inFlight` bands are mapped together, because Firefox answers maps only every 100 ms. A read that does
 * not `submit` joins the caller's frame, and copies every band at once.
 */
export async function readBands(
  runtime: Runtime,
  surface: SurfaceState,
  { rect, level, submit, signal, onProgress }: CheckedRead,
  inFlight: number,
  room: (band: Rect) => Texels,
  use?: (texels: Texels) => Promise<void>,
): Promise<void> {
  const { allocations, lifetime, resources, schedule, log } = runtime;
  const { format, levels, captures, onDestroy } = surface;
  const texelBytes = FORMATS[format.storage].bytes;
  const bytesPerRow = roundUp(rect.width * texelBytes, ROW_ALIGNMENT);
  const all = bands(rect, bytesPerRow, runtime.tuning.bandBytes);
  const uncopied = new Set(all);
  /** A copied band that is not here has no pages, and is zeros. */
  const buffers = new Map<Rect, BufferHandle>();
  const maps = new Map<Rect, Promise<void>>();
  /** The buffers, and the submissions that fill them. */
  const bases: Basis[] = [];

  const bandsFrom = (index: number): Rect[] => (submit ? all.slice(index, index + inFlight) : all);
  const copy = (band: Rect): void => {
    if (!uncopied.delete(band) || surface.refused) return;
    if (uncopied.size === 0) captures.delete(beforeWrites);
    if (level > 0) updateMips(surface);
    const pieces = levels[level].partsOf(band).map(({ rect, region }) => ({
      from: copyable(runtime, region),
      offset: (rect.y - band.y) * bytesPerRow + (rect.x - band.x) * texelBytes,
    }));
    if (pieces.length === 0) return;
    surface.touch();
    const buffer = resources.borrowBuffer('readback', bytesPerRow * band.height);
    const clear = levels[level].hasGaps(band);
    schedule.add({ kind: 'read', buffer, bytesPerRow, pieces, clear, joined: !submit });
    buffers.set(band, buffer);
    bases.push(buffer, log.recording);
  };
  const copyRest = (): void => uncopied.forEach(copy);
  const beforeWrites: Capture = {
    capture(_, { bounds }) {
      const reach = levels.slice(0, level).reduce(footprint, bounds.rect());
      for (const band of uncopied) if (overlap(band, reach)) copy(band);
    },
  };
  const map = (band: Rect): void => {
    const buffer = buffers.get(band);
    if (!buffer || maps.has(band)) return;
    const mapped = allocations.get(buffer).mapAsync(MAP_READ, 0, bytesPerRow * band.height);
    // A failure is reported at the band's turn, and a read that ends early never gets there.
    mapped.catch(() => {});
    maps.set(band, mapped);
  };
  const take = async (band: Rect, texels: Texels): Promise<void> => {
    const handle = buffers.get(band);
    if (!handle) return void texels.fill(0);
    await lifetime.wait(maps.get(band) as Promise<void>);
    const buffer = allocations.get(handle);
    const stored = buffer.getMappedRange(0, bytesPerRow * band.height);
    const rowLength = band.width * format.channels;
    for (let y = 0; y < band.height; y++) {
      const row = texels.subarray(y * rowLength, (y + 1) * rowLength);
      fromStorageLayout(stored, y * bytesPerRow, format, row);
    }
    buffer.unmap();
    buffers.delete(band);
    resources.recycle(handle);
  };

  runtime.reportCancelled();
  // Should this surface's memory be refused, the commands on others need not fall with the read.
  if (submit && allocations.waiting) runtime.submit();
  captures.add(beforeWrites);
  onDestroy.add(copyRest);
  try {
    bandsFrom(0).forEach(copy);
    if (submit) runtime.submit();
    else await nextSubmit(runtime, signal);
    for (const [index, band] of all.entries()) {
      if (submit && index > 0) {
        while (resources.encoding) await runtime.encodingEnds();
        lifetime.check();
        bandsFrom(index).forEach(copy);
        if (buffers.size > 0) runtime.submit();
      }
      // A buffer that later submits may still name cannot be mapped.
      await lifetime.wait(allocations.answered());
      while ([...buffers.values()].some((it) => runtime.named.has(it)))
        await runtime.encodingEnds();
      if (surface.refused || bases.some(({ failed }) => failed)) {
        runtime.reportRefused();
        throw outOfMemory('the read was cancelled');
      }
      bandsFrom(index).forEach(map);
      const texels = room(band);
      await take(band, texels);
      await use?.(texels);
      signal?.throwIfAborted();
      onProgress?.((index + 1) / all.length);
    }
  } finally {
    captures.delete(beforeWrites);
    onDestroy.delete(copyRest);
    for (const buffer of buffers.values()) resources.release(buffer);
  }
}

/** Resolves when the caller has submitted the work so far, which it may never do after an abort. */
async function nextSubmit(
  { lifetime, resources }: Runtime,
  signal: AbortSignal | undefined,
): Promise<void> {
  let wake: () => void;
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
    resources.afterSubmit(wake);
    signal?.addEventListener('abort', wake);
  });
  await lifetime.wait(woken).finally(() => signal?.removeEventListener('abort', wake));
  signal?.throwIfAborted();
}

/** A wrapped texture need not allow copies, so its texels may go by way of the atlas. */
function copyable({ allocations, atlas, schedule }: Runtime, region: Region): Region {
  const { texture, format } = region.subresource;
  if (!texture.external || allows(allocations.get(texture), TextureUsage.COPY_SRC)) return region;
  const copy = atlas.allocate(format, region);
  schedule.copy(region, copy);
  atlas.release(copy);
  return copy;
}
