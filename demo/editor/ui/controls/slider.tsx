import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { clamp } from '../../common/geometry.ts';
import { numberIn } from '../../common/text.ts';

interface SliderProps {
  readonly label: string;
  readonly value: Signal<number>;
  readonly min: number;
  readonly max: number;
  /** With `%`, a value of 1 shows as 100. What shows is a whole number. */
  readonly unit?: string;
  /** Whether equal distances along it are equal ratios. */
  readonly geometric?: boolean;
  readonly disabled?: boolean;
}

const GEOMETRIC_STEPS = 120;

/** A range, and a box in which to type its value. */
export function Slider(props: SliderProps): JSX.Element {
  const { label, value, min, max, unit = '', geometric, disabled } = props;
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
        aria-valuetext={`${shown()}${unit}`}
        disabled={disabled}
        onInput={({ currentTarget }) => slid(currentTarget.valueAsNumber)}
      />
      <input
        type="text"
        inputMode="decimal"
        aria-label={`${label} value`}
        value={`${shown()}${unit}`}
        disabled={disabled}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onChange={({ currentTarget }) => {
          set(numberIn(currentTarget.value) ?? shown());
          currentTarget.value = `${shown()}${unit}`;
        }}
      />
    </div>
  );
}
