import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { clamp } from '../../common/geometry.ts';
import { numberIn } from '../../common/text.ts';
import type { Binding } from './binding.ts';

interface SliderProps {
  readonly label: string;
  readonly value: Binding<number>;
  readonly min: number;
  readonly max: number;
  /** With `%`, a value of 1 shows as 100. What shows is a whole number. */
  readonly unit?: string;
  /** Whether equal distances along it are equal ratios. */
  readonly geometric?: boolean;
  readonly disabled?: boolean;
  /** Its name for screen readers, where the label alone would be unclear. */
  readonly name?: string;
  /** Called when the user lets go of it. */
  onDone?(): void;
}

const GEOMETRIC_STEPS = 120;

/** A range, and a box in which to type its value. */
export function Slider(props: SliderProps): JSX.Element {
  const { label, value, min, max, unit = '', geometric, disabled, name = label, onDone } = props;
  const id = useId();
  const factor = unit === '%' ? 100 : 1;
  const shown = (): number => Math.round(value.value * factor);
  const set = (wanted: number): void => {
    value.value = clamp(Math.round(wanted) / factor, min, max);
  };
  const place = (of: number): number =>
    Math.round(
      geometric ? (GEOMETRIC_STEPS * Math.log(of / min)) / Math.log(max / min) : of * factor,
    );
  const slid = (to: number): void =>
    set(geometric ? min * (max / min) ** (to / GEOMETRIC_STEPS) * factor : to);

  return (
    <div class="field slider">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="range"
        min={place(min)}
        max={place(max)}
        value={place(value.value)}
        aria-label={name}
        aria-valuetext={`${shown()}${unit}`}
        disabled={disabled}
        onInput={({ currentTarget }) => slid(currentTarget.valueAsNumber)}
        onChange={() => onDone?.()}
      />
      <input
        type="text"
        inputMode="decimal"
        aria-label={`${name} value`}
        data-keys="[-−+0-9.,%°k ]"
        value={`${shown()}${unit}`}
        disabled={disabled}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onChange={({ currentTarget }) => {
          set(numberIn(currentTarget.value) ?? shown());
          currentTarget.value = `${shown()}${unit}`;
          onDone?.();
        }}
      />
    </div>
  );
}
