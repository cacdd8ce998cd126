import type { StripJob } from '../inputs/jobs.ts';
import type { Contender } from '../measure/trial.ts';
import { LOOP } from '../report/names.ts';

/**
 * Strips in JavaScript, then one upload. It goes row by row, as memory does, a word a texel, and steps
 * each column's source row without dividing.
 */
export const loop: Contender<StripJob> = {
  name: LOOP,
  open(scope, job) {
    const { width, height, source, heights, u } = job;
    const { width: stride, height: rows } = source;
    const texture = scope.surface(job);
    const texels = new Uint32Array(source.data.buffer);
    const frame = new Uint32Array(width * height);
    const at = new Int32Array(width);
    const remainders = new Int32Array(width);

    function paint(): void {
      for (let x = 0; x < width; x++) {
        const passed = ((heights[x] - height) >> 1) * rows;
        at[x] = Math.floor(passed / heights[x]) * stride + Math.floor(u[x] * stride);
        remainders[x] = passed % heights[x];
      }
      for (let y = 0, to = 0; y < height; y++) {
        for (let x = 0; x < width; x++, to++) {
          frame[to] = texels[at[x]];
          let remainder = remainders[x] + rows;
          for (; remainder >= heights[x]; remainder -= heights[x]) at[x] += stride;
          remainders[x] = remainder;
        }
      }
    }

    return {
      batch() {
        paint();
        const layout = { bytesPerRow: 4 * width };
        scope.device.queue.writeTexture({ texture }, frame, layout, [width, height]);
      },
      read: scope.reader(texture),
    };
  },
};
