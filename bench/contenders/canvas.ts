import type { Image } from 'texpatch/reference';
import type { PatchJob } from '../inputs/jobs.ts';
import { backdropRects, backdropTile } from '../inputs/noise.ts';
import { cycle } from '../inputs/positions.ts';
import type { Contender } from '../measure/trial.ts';
import { CANVAS } from '../report/names.ts';

const imageData = ({ width, height, data }: Image): ImageData =>
  new ImageData(new Uint8ClampedArray(data), width, height);

/** `drawImage` of a bitmap. The result stays in the canvas: copying it to a texture is not counted. */
export const canvas: Contender<PatchJob> = {
  name: CANVAS,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => (blend === 'replace' || blend === 'over') && !mips,
  async open(_stage, job) {
    const element = new OffscreenCanvas(job.width, job.height);
    // Without this explicit hint, Chrome takes the canvas off the GPU after a few reads.
    const context = element.getContext('2d', { willReadFrequently: false });
    if (!context) throw new Error('The browser gave no 2D context.');
    const tile = imageData(backdropTile());
    for (const { x, y } of backdropRects(job.width, job.height)) context.putImageData(tile, x, y);
    const bitmap = await createImageBitmap(imageData(job.source));
    const { width, height } = bitmap;
    const replaces = job.blend === 'replace';
    const next = cycle(job.batches);

    return {
      batch() {
        const xy = next();
        for (let i = 0; i < xy.length; i += 2) {
          // The `copy` operation would clear the whole canvas.
          if (replaces) context.clearRect(xy[i], xy[i + 1], width, height);
          context.drawImage(bitmap, xy[i], xy[i + 1]);
        }
      },
      // A canvas has no fence, but a read waits for all that was drawn.
      finish: () => void context.getImageData(0, 0, 1, 1),
      read: async (rect) => context.getImageData(rect.x, rect.y, rect.width, rect.height).data,
      close() {
        bitmap.close();
        element.width = 0;
      },
    };
  },
};
