import type { JSX } from 'preact';
import { work } from '../../document/work.ts';
import { blockingError } from '../../session/retry.ts';
import { toolName } from '../../tools/settings.ts';
import { grabbing } from '../../view/pointing.ts';
import { showModel } from '../../view/settings.ts';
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

export function Stage(): JSX.Element {
  const current = work.value;
  return (
    <div class="stage" data-tool={grabbing.value ? 'pan' : toolName.value}>
      <div class="views">
        {current ? <FlatView work={current} /> : <Curtain />}
        {current && showModel.value && <ModelView work={current} />}
      </div>
      <Messages />
    </div>
  );
}
