import { Focus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Work } from '../../document/work.ts';
import { report } from '../../feedback/faults.ts';
import { type Shape, shape, showModel } from '../../view/settings.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Select } from '../controls/fields.tsx';

const SHAPES: readonly (readonly [Shape, string])[] = [
  ['cube', 'Cube'],
  ['sphere', 'Sphere'],
  ['cylinder', 'Cylinder'],
];

export function ModelView({ work }: { work: Work }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const frame = useRef<() => void>(() => {});
  const subject = work.basis.model ?? shape.value;

  useLayoutEffect(() => {
    const showing = new AbortController();
    import('../../model/view.ts')
      .then((view) => view.showModel(holder.current as HTMLElement, work, subject, showing.signal))
      .then((view) => {
        frame.current = view.frame;
      })
      .catch((error) => {
        if (showing.signal.aborted) return;
        report('The model cannot be shown', error);
        showModel.value = false;
      });
    return () => showing.abort();
  }, [work, subject]);

  return (
    <div class="view model">
      <div ref={holder} />
      <p class="hint">Drag beside the model, or with the right button, to turn it.</p>
      <div class="card corner">
        {!work.basis.model && <Select label="Shape" bare value={shape} options={SHAPES} />}
        <IconButton label="Frame the model" icon={Focus} onClick={() => frame.current()} />
      </div>
    </div>
  );
}
