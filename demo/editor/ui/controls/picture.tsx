import type { JSX } from 'preact';
import type { HostImage } from '../../common/host-image.ts';

/** A small 8-bit image, or a blank while there is none. */
export function Picture({ image }: { image: HostImage | undefined }): JSX.Element {
  const draw = (canvas: HTMLCanvasElement | null): void => {
    if (!canvas || !image) return;
    const { width, height, data } = image;
    // A 2D canvas that is read often stays off the GPU, and so outlives a lost device.
    Object.assign(canvas, { width, height })
      .getContext('2d', { willReadFrequently: true })
      ?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  };
  return <canvas ref={draw} />;
}
