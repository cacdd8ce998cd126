import { Lock, LockOpen } from 'lucide-preact';
import type { JSX } from 'preact';
import { work } from '../../document/work.ts';
import { CHANNELS, locks, tiled } from '../../tools/settings.ts';
import {
  exposure,
  showFlat,
  showGrid,
  showModel,
  shownChannel,
  showUvs,
} from '../../view/settings.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Check, Section } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';

const NAMES = { all: 'all channels', r: 'red', g: 'green', b: 'blue', a: 'alpha' };

export function Channels(): JSX.Element {
  return (
    <Section title="Channels">
      <div class="channels">
        <span>Show</span>
        {(['all', ...CHANNELS] as const).map((channel) => (
          <button
            key={channel}
            type="button"
            aria-label={`Show ${NAMES[channel]}`}
            aria-pressed={shownChannel.value === channel}
            onClick={() => {
              shownChannel.value = channel;
            }}
          >
            {channel === 'all' ? 'All' : channel.toUpperCase()}
          </button>
        ))}
        <span class="locks">Lock</span>
        {CHANNELS.map((channel) => (
          <IconButton
            key={channel}
            label={`Lock ${NAMES[channel]}`}
            icon={locks[channel].value ? Lock : LockOpen}
            pressed={locks[channel].value}
            onClick={() => {
              locks[channel].value = !locks[channel].value;
            }}
          />
        ))}
      </div>
    </Section>
  );
}

export function ViewOptions(): JSX.Element {
  return (
    <Section title="View">
      <Check label="Tiled, with wrap-around painting" value={tiled} />
      <div class="pair">
        <Check label="3D view" value={showModel} />
        <Check label="Texel grid" value={showGrid} />
        {showModel.value && <Check label="Flat view" value={showFlat} />}
        {work.value?.model && <Check label="UV layout" value={showUvs} />}
      </div>
      {work.value?.depth === 'HDR' && (
        <Slider label="Exposure" value={exposure} min={-12} max={12} />
      )}
    </Section>
  );
}
