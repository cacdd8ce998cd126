import type { JSX } from 'preact';
import { pressed } from '../tools/pen.ts';
import { toolName } from '../tools/settings.ts';
import { IconButton } from './controls/buttons.tsx';
import { TOOL_NAMES, TOOLS } from './tools.ts';

export function Rail(): JSX.Element {
  return (
    <fieldset class="rail" aria-label="Tools">
      {TOOL_NAMES.map((name) => (
        <IconButton
          key={name}
          label={TOOLS[name].label}
          icon={TOOLS[name].icon}
          keys={TOOLS[name].key}
          pressed={toolName.value === name}
          onClick={() => {
            if (!pressed.value) toolName.value = name;
          }}
        />
      ))}
    </fieldset>
  );
}
