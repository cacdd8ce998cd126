import type { Signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface FieldProps<Value> {
  readonly label: string;
  readonly value: Signal<Value>;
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
  return (
    <div class={bare ? undefined : 'field'}>
      <label for={id} class={bare ? 'visually-hidden' : undefined}>
        {label}
      </label>
      <select
        id={id}
        title={bare ? label : undefined}
        value={String(value.value)}
        onChange={({ currentTarget }) => {
          [value.value] = options[currentTarget.selectedIndex];
        }}
      >
        {options.map(([option, text]) => (
          <option key={text} value={String(option)}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
