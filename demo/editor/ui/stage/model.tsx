import { useSignal } from '@preact/signals';
import { Focus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Work } from '../../document/work.ts';
import { report } from '../../feedback/faults.ts';
import type { ModelViewer } from '../../model/view.ts';
import { type Shape, shape, showModel } from '../../view/settings.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Select } from '../controls/fields.tsx';
import { Overlay } from './overlay.tsx';

const SHAPES: readonly (readonly [Shape, string])[] = [
  ['cube', 'Cube'],
  ['sphere', 'Sphere'],
  ['cylinder', 'Cylinder'],
];

export function ModelView({ work }: { work: Work }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const viewer = useSignal<ModelViewer | undefined>(undefined);
  const shown = shape.value;

  useLayoutEffect(() => {
    const showing = new AbortController();
    viewer.value = undefined;
    import('../../model/view.ts')
      .then(async (view) => {
        viewer.value = await view.showModel(
          holder.current as HTMLElement,
          work,
          shown,
          showing.signal,
        );
      })
      .catch((error) => {
        if (showing.signal.aborted) return;
        report('The model cannot be shown', error);
        showModel.value = false;
      });
    return () => showing.abort();
  }, [work, shown]);

  return (
    <div class="view model">
      <div ref={holder} />
      <p class="hint">Drag beside the model, or with the right button, to turn it.</p>
      {viewer.value && <Overlay work={work} mapping={viewer.value.mapping} />}
      <div class="card corner">
        {!work.model && <Select label="Shape" bare value={shape} options={SHAPES} />}
        <IconButton label="Frame the model" icon={Focus} onClick={() => viewer.value?.frame()} />
      </div>
    </div>
  );
}
