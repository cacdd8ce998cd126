import type { Image } from 'texpatch/reference';
import type { BrushJob, PatchJob, Size } from '../inputs/jobs.ts';
import { backdropRects, backdropTile } from '../inputs/noise.ts';
import { cycle } from '../inputs/positions.ts';
import type { Contender, Trial } from '../measure/trial.ts';
import { CANVAS } from '../report/names.ts';

const imageData = ({ width, height, data }: Image): ImageData =>
  new ImageData(new Uint8ClampedArray(data), width, height);

function contextOf({ width, height }: Size): OffscreenCanvasRenderingContext2D {
  // Without this explicit hint, Chrome takes the canvas off the GPU after a few reads.
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: false,
  });
  if (!context) throw new Error('The browser gave no 2D context.');
  return context;
}

/** A canvas of noise, and the rest of a trial that draws `bitmap` on it. */
function openCanvas(
  size: Size,
  bitmap: ImageBitmap,
): [OffscreenCanvasRenderingContext2D, Omit<Trial, 'batch'>] {
  const context = contextOf(size);
  const tile = imageData(backdropTile());
  for (const { x, y } of backdropRects(size.width, size.height)) context.putImageData(tile, x, y);
  return [
    context,
    {
      // A canvas has no fence, but a read waits for all that was drawn.
      finish: () => void context.getImageData(0, 0, 1, 1),
      read: async (rect) => context.getImageData(rect.x, rect.y, rect.width, rect.height).data,
      close() {
        bitmap.close();
        context.canvas.width = 0;
      },
    },
  ];
}

/** `drawImage` of a bitmap. The result stays in the canvas: copying it to a texture is not counted. */
export const canvas: Contender<PatchJob> = {
  name: CANVAS,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => (blend === 'replace' || blend === 'over') && !mips,
  async open(_stage, job) {
    const bitmap = await createImageBitmap(imageData(job.source));
    const [context, trial] = openCanvas(job, bitmap);
    const { width, height } = bitmap;
    const replaces = job.blend === 'replace';
    const next = cycle(job.batches);

    return {
      ...trial,
      batch() {
        const xy = next();
        for (let i = 0; i < xy.length; i += 2) {
          // The `copy` operation would clear the whole canvas.
          if (replaces) context.clearRect(xy[i], xy[i + 1], width, height);
          context.drawImage(bitmap, xy[i], xy[i + 1]);
        }
      },
    };
  },
};

function tipOf({ size, hardness, color }: BrushJob['brush']): ImageBitmap {
  const context = contextOf({ width: size, height: size });
  const radius = size / 2;
  const fade = context.createRadialGradient(
    radius,
    radius,
    radius * hardness,
    radius,
    radius,
    radius,
  );
  for (const alpha of [1, 0])
    fade.addColorStop(1 - alpha, `rgb(${color.slice(0, 3).join(' ')} / ${alpha})`);
  context.fillStyle = fade;
  context.fillRect(0, 0, size, size);
  return context.canvas.transferToImageBitmap();
}

/** A tip that is drawn once, and then scaled onto the canvas for each dab. It has no opacity cap and no undo. */
export const canvasDabs: Contender<BrushJob> = {
  name: CANVAS,
  open(_stage, job) {
    const tip = tipOf(job.brush);
    const [context, trial] = openCanvas(job, tip);
    let next = cycle(job.frames);
    return {
      ...trial,
      reset() {
        next = cycle(job.frames);
      },
      batch() {
        const { dabs } = next();
        for (let i = 0; i < dabs.length; i += 4) {
          const size = dabs[i + 2];
          context.globalAlpha = dabs[i + 3];
          context.drawImage(tip, dabs[i] - size / 2, dabs[i + 1] - size / 2, size, size);
        }
      },
    };
  },
};
