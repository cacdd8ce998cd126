import type { Source, TexelImage } from 'texpatch';
import { clamp } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';

/** A larger tip is scaled up from this size. */
const MAX_SIDE = 512;

/** A white disc, solid up to `hardness` of its radius, that fades out smoothly beyond. */
export function drawTip(side: number, hardness: number): TexelImage {
  const data = new Uint8Array(side * side * 4).fill(255);
  const radius = side / 2;
  // Even the hardest tip fades over one texel, which smooths its outline.
  const fade = Math.max(radius * (1 - hardness), 1);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const distance = Math.hypot(x + 0.5 - radius, y + 0.5 - radius);
      const inside = clamp((radius + 0.5 - distance) / fade, 0, 1);
      data[(y * side + x) * 4 + 3] = Math.round(255 * inside * inside * (3 - 2 * inside));
    }
  }
  return { width: side, height: side, data, label: 'brush tip' };
}

const lastUsed = new WeakMap<Work, { side: number; hardness: number; source: Source }>();

export function tipFor(work: Work, size: number, hardness: number): Source {
  const side = Math.min(size, MAX_SIDE);
  const last = lastUsed.get(work);
  if (last?.side === side && last.hardness === hardness) return last.source;
  last?.source.destroy();
  const source = work.patcher.createSource(drawTip(side, hardness));
  lastUsed.set(work, { side, hardness, source });
  return source;
}
