import type { CheckedRead } from '../check/reading.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { createTexels, type Texels } from '../common/texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { Reader } from '../runtime/reader.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** The bands that `read` has in flight: 32 MiB of buffers at most. */
const READ_BANDS = 8;

/**
 * Reads band by band, as the surface is at this call, with `inFlight` bands in GPU buffers at a time.
 * `room` gives zeros for a band's texels, and `use` gets them filled.
 */
export async function readBands(
  runtime: Runtime,
  surface: SurfaceState,
  { rect, level, signal, onProgress }: CheckedRead,
  inFlight: number,
  room: (band: Rect) => Texels,
  use?: (texels: Texels) => Promise<void>,
): Promise<void> {
  const reader = new Reader(runtime, surface, rect, level, inFlight);
  try {
    for (const [index, band] of reader.bands.entries()) {
      const texels = room(band);
      await reader.take(index, texels);
      await use?.(texels);
      signal?.throwIfAborted();
      onProgress?.((index + 1) / reader.bands.length);
    }
  } finally {
    reader.release();
  }
}

export async function readAll(
  runtime: Runtime,
  surface: SurfaceState,
  read: CheckedRead,
): Promise<Texels> {
  const { y, width, height } = read.rect;
  const rowLength = width * surface.format.channels;
  let texels: Texels;
  try {
    texels = createTexels(surface.format, width * height);
  } catch (cause) {
    const message = `${width} × ${height} texels do not fit in one array. Read them in parts, with rect.`;
    throw new PatchError('limit', message, { cause });
  }
  await readBands(runtime, surface, read, READ_BANDS, (band) =>
    texels.subarray((band.y - y) * rowLength, (band.y - y + band.height) * rowLength),
  );
  return texels;
}
