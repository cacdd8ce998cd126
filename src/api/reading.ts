import { checkData } from '../check/images.ts';
import type { CheckedRead } from '../check/reading.ts';
import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import { createTexels, type Texels } from '../common/texels.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { readBands } from '../runtime/reader.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** The bands that `read` has in flight: 32 MiB of buffers at most. */
const READ_BANDS = 8;

function arrayFor({ rect, into }: CheckedRead, format: FormatInfo): Texels {
  if (into !== undefined) return checkData('into', into, rect, format) as Texels;
  const { width, height } = rect;
  try {
    return createTexels(format, width * height);
  } catch (cause) {
    const message = `${width} × ${height} texels do not fit in one array. Read a smaller rect.`;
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
