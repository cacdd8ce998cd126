// The outlines that lie over the flat view.

import type { JSX } from 'preact';
import type { Rect } from 'texpatch';
import { type Point, whole } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';
import { cloneSource } from '../../tools/brushes.ts';
import { pointer } from '../../tools/pen.ts';
import { marquee } from '../../tools/restore.ts';
import { tiled, tips, toolName } from '../../tools/settings.ts';
import { pose, toPixels } from '../../view/camera.ts';
import { grabbing } from '../../view/pointing.ts';

function Box({ rect }: { rect: Rect }): JSX.Element {
  const { zoom } = pose.value;
  return <rect {...toPixels(rect)} width={rect.width * zoom} height={rect.height * zoom} />;
}

function Cursor({ at }: { at: Point }): JSX.Element {
  const { x, y } = toPixels(at);
  const tip = tips[toolName.value];
  return (
    <>
      {tip && <circle cx={x} cy={y} r={(tip.size.value * pose.value.zoom) / 2} />}
      <path d={`M${x - 4} ${y}h8m-4 -4v8`} />
    </>
  );
}

function Outlines({ work }: { work: Work }): JSX.Element {
  const at = grabbing.value ? undefined : pointer.value;
  const source = toolName.value === 'clone' ? cloneSource.value : undefined;
  const { offset } = source ?? {};
  const from = offset && at ? { x: at.x + offset.x, y: at.y + offset.y } : source?.at;
  return (
    <>
      {at && <Cursor at={at} />}
      <g class="dashed">
        {from && <Cursor at={from} />}
        {marquee.value && <Box rect={marquee.value} />}
        {tiled.value && <Corners rect={whole(work.surface)} />}
      </g>
    </>
  );
}

/** Marks the middle copy of a tiled view, and leaves its edges clear, where seams would show. */
function Corners({ rect }: { rect: Rect }): JSX.Element {
  const marks = [0, rect.height].flatMap((y) => [0, rect.width].map((x) => toPixels({ x, y })));
  return <path d={marks.map(({ x, y }) => `M${x - 10} ${y}h20m-10 -10v20`).join('')} />;
}

/** Drawn twice, dark under light, to show on any texture. */
export function Overlay({ work }: { work: Work }): JSX.Element {
  return (
    <svg class="overlay" aria-hidden="true">
      <g class="under">
        <Outlines work={work} />
      </g>
      <Outlines work={work} />
    </svg>
  );
}
