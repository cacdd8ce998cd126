import { signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

type DialogName = 'new' | 'documents' | 'export' | 'share' | 'shortcuts';

export const openDialog = signal<DialogName | undefined>(undefined);

export const opener = (name: DialogName | undefined) => (): void => {
  openDialog.value = name;
};

export const closeDialog = opener(undefined);

export const closing = (action: () => unknown) => (): void => {
  closeDialog();
  action();
};

interface ModalProps {
  readonly title: string;
  readonly children: ComponentChildren;
  /** The buttons that follow the one that closes it. */
  readonly actions?: ComponentChildren;
  readonly closeLabel?: string;
  onSubmit?(): void;
  onClose?(): void;
}

/** A dialog that is open for as long as it is rendered. */
export function Modal(props: ModalProps): JSX.Element {
  const { title, closeLabel = 'Cancel', onSubmit, onClose = closeDialog } = props;
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it, and not just removing it, returns the focus to where it was.
    return () => dialog?.close();
  }, []);

  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit?.();
  };
  return (
    <dialog ref={ref} aria-labelledby={id} onCancel={() => onClose()}>
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        {props.children}
        <div class="actions">
          <button type="button" onClick={() => onClose()}>
            {closeLabel}
          </button>
          {props.actions}
        </div>
      </form>
    </dialog>
  );
}
