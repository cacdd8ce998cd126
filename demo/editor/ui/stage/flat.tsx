import { Maximize, Minus, Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Work } from '../../document/work.ts';
import { fitAll, flatMapping, glideBy, glideTo, pose, viewport } from '../../view/camera.ts';
import { drawFlat } from '../../view/flat.ts';
import { listenToKeys } from '../../view/keys.ts';
import { listenToPointers } from '../../view/pointing.ts';
import { followSize } from '../../view/size.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Outlines } from './outlines.tsx';
import { Overlay } from './overlay.tsx';

function Zoom(): JSX.Element {
  const percent = pose.value.zoom * 100;
  return (
    <div class="card corner">
      <IconButton label="Zoom out" icon={Minus} keys="−" onClick={() => glideBy(0.5)} />
      <button id="zoom" type="button" title="Actual size (1)" onClick={() => glideTo(1)}>
        <span class="visually-hidden">Actual size, from </span>
        {percent.toFixed(percent < 10 ? 1 : 0)}%
      </button>
      <IconButton label="Zoom in" icon={Plus} keys="+" onClick={() => glideBy(2)} />
      <IconButton label="Fit" icon={Maximize} keys="0" onClick={fitAll} />
    </div>
  );
}

export function FlatView({ work }: { work: Work }): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const listening = new AbortController();
    followSize(canvas, viewport, listening.signal);
    listenToPointers(canvas, listening.signal);
    listenToKeys(canvas, listening.signal);
    return () => listening.abort();
  }, []);
  useLayoutEffect(() => drawFlat(ref.current as HTMLCanvasElement, work), [work]);

  return (
    <div class="view">
      <canvas ref={ref} tabIndex={0} aria-label="Texture" aria-describedby="flat-keys" />
      <p id="flat-keys" hidden>
        Arrow keys move the cursor, and Enter uses the tool.
      </p>
      <Outlines work={work} />
      <Overlay work={work} mapping={flatMapping} />
      <Zoom />
    </div>
  );
}
