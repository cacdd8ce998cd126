import type { JSX } from 'preact';
import { MAP_LABELS, MAP_NAMES } from '../../document/maps.ts';
import { work } from '../../document/work.ts';
import { hint } from '../../feedback/notices.ts';
import { blockingError } from '../../session/retry.ts';
import * as pen from '../../tools/pen.ts';
import { toolName, writes } from '../../tools/settings.ts';
import { fitAll } from '../../view/camera.ts';
import { grabbing } from '../../view/pointing.ts';
import { showFlat, showModel, shownMap } from '../../view/settings.ts';
import { bind } from '../controls/binding.ts';
import { Select } from '../controls/fields.tsx';
import { FlatView } from './flat.tsx';
import { Messages } from './messages.tsx';
import { ModelView } from './model.tsx';

function Curtain(): JSX.Element {
  if (!blockingError.value) return <p class="curtain starting">Getting ready…</p>;
  const { title, detail, retry } = blockingError.value;
  return (
    <div class="curtain" role="alert">
      <h2>{title}</h2>
      <p>{detail}</p>
      <button type="button" class="primary" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

const SHOWN = [
  ['material', 'Lit material'] as const,
  ...MAP_NAMES.map((it) => [it, `${MAP_LABELS[it]} alone`] as const),
];

function MapChooser(): JSX.Element {
  const chosen = bind(shownMap.value, (map) => {
    pen.settle();
    shownMap.value = map;
    if (map !== 'material' && !writes[map].value)
      hint(`Tools do not write ${MAP_LABELS[map].toLowerCase()} now`, 'Turn it on under Material.');
    fitAll();
  });
  return (
    <div class="card chooser">
      <Select label="Shown map" bare value={chosen} options={SHOWN} />
    </div>
  );
}

export function Stage(): JSX.Element {
  const current = work.value;
  return (
    <div class="stage" data-tool={grabbing.value ? 'pan' : toolName.value}>
      <div class="views">
        {!current && <Curtain />}
        {current && (showFlat.value || !showModel.value) && <FlatView work={current} />}
        {current && showModel.value && <ModelView work={current} />}
      </div>
      {current?.model && <MapChooser />}
      <Messages />
    </div>
  );
}
