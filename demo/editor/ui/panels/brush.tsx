import type { JSX } from 'preact';
import { decals } from '../../tools/decals.ts';
import { BRUSH_SIZES, symmetry, type Tip } from '../../tools/settings.ts';
import { Check, More, Select } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';

const MIRRORS = [
  ['none', 'None'],
  ['x', 'Left and right (X)'],
  ['y', 'Top and bottom (Y)'],
  ['z', 'Front and back (Z)'],
] as const;

/** A shared layer takes 16 strokes at once, and a mirror doubles these. */
const MAX_COPIES = 8;

const PART = { min: 0, max: 1, unit: '%' };

export function SymmetryOptions(): JSX.Element {
  const on = symmetry.mirror.value !== 'none' || symmetry.count.value > 1;
  return (
    <More title={on ? 'Symmetry: on' : 'Symmetry'}>
      <Select label="Mirror" value={symmetry.mirror} options={MIRRORS} />
      <Slider label="Copies" value={symmetry.count} min={1} max={MAX_COPIES} />
    </More>
  );
}

export function TipOptions({ tip }: { tip: Tip }): JSX.Element {
  const images = [
    [undefined, 'Round'] as const,
    ...decals.value.map((it) => [it, it.name] as const),
  ];
  return (
    <>
      <Slider label="Size" value={tip.size} {...BRUSH_SIZES} geometric />
      <Slider
        label="Hardness"
        value={tip.hardness}
        {...PART}
        disabled={tip.image.value !== undefined}
      />
      <Slider label="Spacing" value={tip.spacing} min={0.02} max={2} unit="%" geometric />
      <Slider label="Flow" value={tip.flow} {...PART} min={0.01} />
      <Slider label="Opacity" value={tip.opacity} {...PART} min={0.01} />
      <More title="Tip and pen">
        <Select label="Tip" value={tip.image} options={images} />
        <Slider label="Angle" value={tip.rotation} min={-180} max={180} unit="°" />
        <Check label="Turn with the path" value={tip.followPath} />
        <Slider label="Stabilise" value={tip.stabilizer} min={0} max={200} />
        <Check label="Pen pressure sets the size" value={tip.pressureSize} />
        <Check label="Pen pressure sets the flow" value={tip.pressureFlow} />
      </More>
      <More title="Jitter">
        <Slider label="Position" name="Position jitter" value={tip.jitter.position} {...PART} />
        <Slider label="Size" name="Size jitter" value={tip.jitter.size} {...PART} />
        <Slider label="Flow" name="Flow jitter" value={tip.jitter.flow} {...PART} />
        <Slider label="Angle" name="Angle jitter" value={tip.jitter.rotation} {...PART} />
      </More>
      <SymmetryOptions />
    </>
  );
}
