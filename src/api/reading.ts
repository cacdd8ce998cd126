import { checkData } from '../check/images.ts';
import type { CheckedRead } from '../check/reading.ts';
import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { createTexels, type Texels } from '../common/texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { Reader } from '../runtime/reader.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** The bands that `read` has in flight: 32 MiB of buffers at most. */
const READ_BANDS = 8;

/**
 * Reads band by band, as the surface is at this call, with `inFlight` bands in GPU buffers at a time.
 * `room` gives an array for a band's texels, and `use` gets them filled.
 */
export async function readBands(
  runtime: Runtime,
  surface: SurfaceState,
  { rect, level, submit, signal, onProgress }: CheckedRead,
  inFlight: number,
  room: (band: Rect) => Texels,
  use?: (texels: Texels) => Promise<void>,
): Promise<void> {
  const reader = new Reader(runtime, surface, rect, level, submit ? inFlight : undefined);
  try {
    if (!submit) await nextSubmit(runtime, signal);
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

/** Resolves when the caller has submitted the work so far, which it may never do after an abort. */
async function nextSubmit(
  { lifetime, resources }: Runtime,
  signal: AbortSignal | undefined,
): Promise<void> {
  let wake = (): void => {};
  const woken = new Promise<void>((resolve) => {
    wake = () => resolve();
  });
  resources.afterSubmit(wake);
  signal?.addEventListener('abort', wake);
  await lifetime.wait(woken).finally(() => signal?.removeEventListener('abort', wake));
  signal?.throwIfAborted();
}

function arrayFor({ rect, into }: CheckedRead, format: FormatInfo): Texels {
  if (into !== undefined) return checkData('into', into, rect, format) as Texels;
  const { width, height } = rect;
  try {
    return createTexels(format, width * height);
  } catch (cause) {
    const message = `${width} × ${height} texels do not fit in one array. Read them in parts, with rect.`;
    throw new PatchError('limit', message, { cause });
  }
}

export async function readAll(
  runtime: Runtime,
  surface: SurfaceState,
  read: CheckedRead,
): Promise<Texels> {
  const { y, width } = read.rect;
  const rowLength = width * surface.format.channels;
  const texels = arrayFor(read, surface.format);
  await readBands(runtime, surface, read, READ_BANDS, (band) =>
    texels.subarray((band.y - y) * rowLength, (band.y - y + band.height) * rowLength),
  );
  return texels;
}
