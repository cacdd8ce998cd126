import type { JSX } from 'preact';
import { tips, toolName } from '../../tools/settings.ts';
import { Section } from '../controls/fields.tsx';
import { TOOLS } from '../tools.ts';
import { BrushOptions, ColourField, TipOptions } from './brush.tsx';
import { StampOptions } from './stamp.tsx';
import { Channels, ViewOptions } from './view.tsx';

function ToolOptions(): JSX.Element {
  const name = toolName.value;
  const tip = tips[name];
  return (
    <Section title={TOOLS[name].label}>
      <p class="hint">{TOOLS[name].hint}</p>
      {name === 'stamp' && <StampOptions />}
      {name === 'brush' && <BrushOptions />}
      {name === 'picker' && <ColourField />}
      {tip && <TipOptions tip={tip} />}
    </Section>
  );
}

export function Panel(): JSX.Element {
  return (
    <div class="panel">
      <ToolOptions />
      <Channels />
      <ViewOptions />
    </div>
  );
}
