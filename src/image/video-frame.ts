// JPEG, WebP and AVIF, through the browser's decoders. A canvas would premultiply their texels, and so
// would asking a VideoFrame for a format. `VideoFrame.copyTo` in the frame's own format is exact.

import { PatchError } from '../common/errors.ts';
import { type Bytes, bandsOf, type DecodedBand, damaged, type ImageFile } from './file.ts';

/** The largest VideoFrame that Chromium makes. Node has the same limit, so that a file opens in both. */
export const FRAME_LIMIT = { side: 32767, square: 16384 };

/**
 * Read from the file's own structure, since a browser reports none of it. An `orientation` is one that
 * the browser is not left to apply.
 */
type FileInfo = Pick<ImageFile, 'components' | 'tags'> & { readonly orientation?: number };

/**
 * How to show a frame: rotated clockwise, then mirrored. A browser without these fields rotates the
 * texels itself.
 */
interface Frame extends VideoFrame {
  readonly rotation?: number;
  readonly flip?: boolean;
}

const orientationOf = ({ rotation = 0, flip }: Frame): number =>
  (flip ? [2, 5, 4, 7] : [1, 6, 3, 8])[rotation / 90];

async function decodeFrame(kind: string, bytes: Bytes): Promise<Frame> {
  if (typeof VideoFrame === 'undefined') {
    const message = `Only a browser with WebCodecs can decode ${kind} files. Here, pass a PNG.`;
    throw new PatchError('bad-image', message);
  }
  const bitmap = await createImageBitmap(new Blob([bytes]), {
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none',
  }).catch((cause) => {
    throw damaged(kind, 'the browser cannot decode it', cause);
  });
  try {
    return new VideoFrame(bitmap, { timestamp: 0 });
  } finally {
    bitmap.close();
  }
}

/** From any of BGRA, BGRX, RGBA and RGBX, in place. */
function toRgba(texels: Uint32Array, format: string): void {
  const opaque = format.endsWith('X') ? 0xff000000 : 0;
  const swapped = format.startsWith('B');
  for (let i = 0; i < texels.length; i++) {
    const texel = texels[i] | opaque;
    texels[i] = swapped
      ? (texel & 0xff00ff00) | ((texel & 255) << 16) | ((texel >> 16) & 255)
      : texel;
  }
}

async function* copyBands(
  kind: string,
  frame: Frame,
  file: ImageFile,
): AsyncGenerator<DecodedBand> {
  const format = String(frame.format);
  if (!/^(BGR|RGB)[AX]$/.test(format)) {
    const message = `The browser decodes this ${kind} file to texels that cannot be read exactly. Convert it to PNG.`;
    throw new PatchError('bad-image', message);
  }
  for (const band of bandsOf(file)) {
    const texels = new Uint32Array(band.width * band.height);
    await frame.copyTo(texels, { rect: band });
    toRgba(texels, format);
    yield { ...band, rgba: new Uint8Array(texels.buffer) };
  }
}

export async function openInBrowser(
  kind: string,
  bytes: Bytes,
  info: FileInfo,
): Promise<ImageFile> {
  const frame = await decodeFrame(kind, bytes);
  const file: ImageFile = {
    ...info,
    width: frame.codedWidth,
    height: frame.codedHeight,
    bitDepth: 8,
    orientation: info.orientation ?? orientationOf(frame),
    bands: () => copyBands(kind, frame, file),
    close: () => frame.close(),
  };
  return file;
}
