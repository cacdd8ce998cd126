import type { LucideIcon } from 'lucide-preact';
import type { JSX } from 'preact';

interface ButtonProps {
  readonly label: string;
  readonly icon: LucideIcon;
  /** Its shortcut, for the tooltip. */
  readonly keys?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly class?: string;
  onClick(): void;
}

/** With a `class` of `wide` it shows its label too, where there is room, and with `primary` always. */
export function IconButton(props: ButtonProps): JSX.Element {
  const { label, icon: Icon, keys, pressed, disabled, onClick } = props;
  return (
    <button
      type="button"
      class={`icon-button ${props.class ?? ''}`}
      aria-label={label}
      aria-pressed={pressed}
      title={keys ? `${label} (${keys})` : label}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon size={17} aria-hidden="true" />
      {props.class && <span>{label}</span>}
    </button>
  );
}

interface PickerProps {
  readonly id: string;
  readonly accept: string;
  readonly multiple?: boolean;
  onFiles(files: File[]): void;
}

/** The hidden input that `pickFiles` opens. */
export function FilePicker({ onFiles, ...input }: PickerProps): JSX.Element {
  const chosen = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    onFiles([...(currentTarget.files ?? [])]);
    // Otherwise choosing the same file again would fire no change event.
    currentTarget.value = '';
  };
  return <input {...input} type="file" hidden onChange={chosen} />;
}

export const pickFiles = (id: string): void => document.getElementById(id)?.click();
