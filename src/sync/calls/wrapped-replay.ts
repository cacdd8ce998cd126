// Replays wrapped patches in bounded memory. A few bytes of log can stand for thousands of copies.

import { stateOf } from '../../api/editable.ts';
import { type Editable, type Patchable, runtimeOf } from '../../api/patcher.ts';
import { Source, texelsOf } from '../../api/source.ts';
import { checkPositions } from '../../check/geometry.ts';
import { checkStyle, STYLE_KEYS } from '../../check/style.ts';
import { checkLimit, fields } from '../../check/values.ts';
import { isEmpty } from '../../common/rect.ts';
import { SourceTexels } from '../../edit/source-texels.ts';
import { record } from '../../edit/stages.ts';
import { valueAt } from '../../plan/columns.ts';

/** How many recorded ops may wait for a submit. Each is a batch of bounded size. */
const MOST_OPS = 16;

/** Submits if many ops are waiting, unless the caller holds an encoder. */
export function submitIfLong({ patcher }: Editable): void {
  const runtime = runtimeOf(patcher);
  if (runtime.schedule.ops.length > MOST_OPS && !runtime.resources.encoding) runtime.submit();
}

/**
 * A wrapped `applyMany` of a version 1 entry, which had no limit on the copies that `wrap` adds. It is
 * drawn patch by patch, with submits in between, so that it is never in memory as a whole.
 */
export function replayWrapped(
  surface: Editable,
  source: Patchable,
  positions: unknown,
  options: unknown,
): void {
  const [runtime, target] = [runtimeOf(surface.patcher), stateOf(surface)];
  const from = source instanceof Source ? texelsOf(source) : stateOf(source);
  const xy = checkPositions(positions);
  const all = checkStyle(fields('options', options, STYLE_KEYS), from, target, xy.length / 2);
  const rect = all.cut;
  if (isEmpty(rect)) return;
  checkLimit("The source's longer side", Math.max(rect.width, rect.height), runtime.maxSide, '');
  const reads = [{ from: SourceTexels.of({ from, rect }, true), rect }];
  try {
    for (let i = 0; i < xy.length / 2; i++) {
      const [opacity, scaleX, scaleY, rotation] = [
        all.opacity,
        all.scaleX,
        all.scaleY,
        all.rotation,
      ].map((it) => valueAt(it, i));
      const style = { ...all, opacity, scaleX, scaleY, rotation };
      record({
        kind: 'patches',
        target,
        reads,
        style,
        xy: xy.subarray(2 * i, 2 * i + 2),
        corners: undefined,
      });
      submitIfLong(surface);
    }
  } finally {
    reads[0].from.release();
  }
}
