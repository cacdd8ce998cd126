// What lies over the flat view in the maps' own coordinates: the UV layout, the selection and a marquee.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Work } from '../../document/work.ts';
import { layoutOf } from '../../model/layout.ts';
import { marquee } from '../../tools/select.ts';
import { selection } from '../../tools/selection.ts';
import { tiled } from '../../tools/settings.ts';
import { pose, toPixels } from '../../view/camera.ts';
import { showUvs } from '../../view/settings.ts';

function Wires({ work }: { work: Work }): JSX.Element {
  const [{ shell }, map] = [work.material.value, work.map.value];
  const wires = useSignal('');
  useEffect(() => {
    let wanted = true;
    wires.value = '';
    if (shell)
      layoutOf(shell, map).then((layout) => {
        if (wanted) wires.value = layout?.wires ?? '';
      });
    return () => {
      wanted = false;
    };
  }, [shell, map]);
  return <path class="wires" d={wires.value} />;
}

/** Drawn twice, dark under light, to show on any texture. */
const Dashed = ({ path }: { path: string }): JSX.Element => (
  <>
    <path class="under" d={path} />
    <path class="dashed" d={path} />
  </>
);

export function Outlines({ work }: { work: Work }): JSX.Element {
  const [{ x, y }, { width, height }, { zoom }] = [
    toPixels({ x: 0, y: 0 }),
    work.surface,
    pose.value,
  ];
  const regions = selection.value?.material === work.material.value ? selection.value.regions : [];
  // These mark the middle copy of a tiled view, and leave its edges clear, where seams would show.
  const corners = [0, height].flatMap((top) =>
    [0, width].map((left) => toPixels({ x: left, y: top })),
  );
  return (
    <svg class="overlay" aria-hidden="true">
      <g transform={`translate(${x} ${y}) scale(${width * zoom} ${height * zoom})`}>
        {showUvs.value && <Wires work={work} />}
        <Dashed path={[...regions, marquee.value].map((it) => it?.path).join('')} />
      </g>
      {tiled.value && (
        <Dashed path={corners.map((it) => `M${it.x - 10} ${it.y}h20m-10 -10v20`).join('')} />
      )}
    </svg>
  );
}
