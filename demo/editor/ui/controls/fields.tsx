import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { fromHex, type Rgb, toHex } from '../../common/colour.ts';
import type { Binding } from './binding.ts';

interface FieldProps<Value> {
  readonly label: string;
  readonly value: Binding<Value>;
}

export function Section(props: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function Check({ label, value }: FieldProps<boolean>): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value.value}
        onChange={({ currentTarget }) => {
          value.value = currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

interface SelectProps<Value> extends FieldProps<Value> {
  readonly options: readonly (readonly [value: NoInfer<Value>, text: string])[];
  /** Whether the label is left to tooltips and screen readers. */
  readonly bare?: boolean;
}

export function Select<Value>({ label, value, options, bare }: SelectProps<Value>): JSX.Element {
  const id = useId();
  const keyOf = (option: Value): string =>
    typeof option === 'object' ? `#${options.findIndex(([it]) => it === option)}` : String(option);
  return (
    <div class={bare ? undefined : 'field'}>
      <label for={id} class={bare ? 'visually-hidden' : undefined}>
        {label}
      </label>
      <select
        id={id}
        title={bare ? label : undefined}
        value={keyOf(value.value)}
        onChange={({ currentTarget }) => {
          [value.value] = options[currentTarget.selectedIndex];
        }}
      >
        {options.map(([option, text]) => (
          <option key={keyOf(option)} value={keyOf(option)}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function ColourField({ label, value }: FieldProps<Rgb>): JSX.Element {
  const [id, hex] = [label.toLowerCase(), toHex(value.value)];
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    value.value = fromHex(currentTarget.value) ?? value.value;
    currentTarget.value = toHex(value.value);
  };
  return (
    <div class="field colour">
      <label for={id}>{label}</label>
      <input id={id} type="color" value={hex} onInput={take} />
      <input
        type="text"
        aria-label={`${label} value`}
        data-keys="[#0-9a-f ]"
        spellcheck={false}
        value={hex}
        onChange={take}
      />
    </div>
  );
}

export function TextField({
  label,
  value,
  maxLength,
}: FieldProps<string> & { maxLength?: number }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        spellcheck={false}
        maxLength={maxLength}
        value={value.value}
        onInput={({ currentTarget }) => {
          value.value = currentTarget.value;
        }}
      />
    </label>
  );
}

/** Settings that most work does without. */
export function More({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <details>
      <summary>{title}</summary>
      <div>{children}</div>
    </details>
  );
}
