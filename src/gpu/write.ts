import { MIB } from '../common/numbers.ts';
import { bands, type Rect } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';

/** Implementations stage each write in one buffer, so a large one goes in parts. */
const WRITE_BYTES = 64 * MIB;

/** Writes tightly packed rows to a texture's first level. `convert` gives a band's bytes. */
export function writeTexels(
  device: GPUDevice,
  texture: GPUTexture,
  rect: Rect,
  data: TexelData,
  convert: (band: TexelData) => TexelData = (band) => band,
): void {
  const rowLength = data.length / rect.height;
  for (const { x, y, width, height } of bands(rect, data.byteLength / rect.height, WRITE_BYTES)) {
    const start = (y - rect.y) * rowLength;
    const bytes = convert(data.subarray(start, start + height * rowLength));
    device.queue.writeTexture(
      { texture, origin: [x, y] },
      bytes,
      { bytesPerRow: bytes.byteLength / height },
      [width, height],
    );
  }
}
