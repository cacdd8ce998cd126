import type { JSX } from 'preact';
import { work } from '../../document/work.ts';
import { Layers } from './layers.tsx';
import { ToolOptions } from './tool.tsx';
import { Channels, ViewOptions } from './view.tsx';

export function Panel(): JSX.Element {
  return (
    <div class="panel">
      <div class="settings">
        <ToolOptions />
        <ViewOptions />
        <Channels />
      </div>
      {work.value && <Layers work={work.value} />}
    </div>
  );
}
