import type { JSX } from 'preact';
import { fromHex, toHex } from '../../common/colour.ts';
import { BRUSH_SIZES, brushBlend, colour, type Tip } from '../../tools/settings.ts';
import { Check, Select } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';
import { BRUSH_BLENDS } from './blends.ts';

export function ColourField(): JSX.Element {
  const hex = toHex(colour.value);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    colour.value = fromHex(currentTarget.value) ?? colour.value;
    currentTarget.value = toHex(colour.value);
  };
  return (
    <div class="field colour">
      <label for="colour">Colour</label>
      <input id="colour" type="color" value={hex} onInput={take} />
      <input type="text" aria-label="Colour value" spellcheck={false} value={hex} onChange={take} />
    </div>
  );
}

export function BrushOptions(): JSX.Element {
  return (
    <>
      <ColourField />
      <Select label="Blend" value={brushBlend} options={BRUSH_BLENDS} />
    </>
  );
}

export function TipOptions({ tip }: { tip: Tip }): JSX.Element {
  return (
    <>
      <Slider label="Size" value={tip.size} {...BRUSH_SIZES} geometric />
      <Slider label="Hardness" value={tip.hardness} min={0} max={1} unit="%" />
      <Slider label="Spacing" value={tip.spacing} min={0.02} max={2} unit="%" geometric />
      <Slider label="Flow" value={tip.flow} min={0.01} max={1} unit="%" />
      <Slider label="Opacity" value={tip.opacity} min={0.01} max={1} unit="%" />
      <Check label="Pen pressure sets the size" value={tip.pressureSize} />
      <Check label="Pen pressure sets the flow" value={tip.pressureFlow} />
    </>
  );
}
