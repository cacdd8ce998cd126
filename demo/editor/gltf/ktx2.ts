// Decodes the KTX2 images of KHR_texture_basisu, which hold ETC1S or UASTC.

import type { Decoders } from './decoders.ts';
import type { OnProgress } from './progress.ts';
import { imageTypeOf } from './signature.ts';
import type { RgbaImage } from './types.ts';

/** The transcoder's `cTFRGBA32`. */
const RGBA32 = 13;
/** The transcoder's own limit. */
const MAX_SIDE = 16384;

export async function transcodeKtx2(
  file: Blob,
  decoders: Decoders,
  onProgress: OnProgress,
): Promise<RgbaImage> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (imageTypeOf(bytes) !== 'image/ktx2') throw new Error('The image is not a KTX2 file.');
  const basis = await decoders.basis();
  basis.initializeBasis();
  onProgress(0.2);
  const ktx2 = new basis.KTX2File(bytes);
  try {
    if (!ktx2.isValid() || ktx2.isHDR()) {
      throw new Error('The KTX2 image is damaged, or holds neither ETC1S nor 8-bit UASTC.');
    }
    const [width, height] = [ktx2.getWidth(), ktx2.getHeight()];
    if (Math.max(width, height) > MAX_SIDE) {
      throw new Error(`The KTX2 image is ${width} × ${height}. A side can be at most ${MAX_SIDE}.`);
    }
    const data = new Uint8Array(width * height * 4);
    if (!ktx2.startTranscoding() || !ktx2.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1)) {
      throw new Error('The KTX2 image is damaged: its texels cannot be decoded.');
    }
    onProgress(1);
    return { width, height, data };
  } finally {
    ktx2.delete();
  }
}
