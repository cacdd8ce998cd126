import { useSignal } from '@preact/signals';
import { Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ask } from '../../feedback/questions.ts';
import { deleteSaved, openSaved } from '../../session/documents.ts';
import { record } from '../../session/state.ts';
import { causeOf, type Head } from '../../storage/database.ts';
import { SaveRecord } from '../../storage/record.ts';
import { IconButton } from '../controls/buttons.tsx';
import { closing, Modal } from './modal.tsx';

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const notesOn = ({ savedAt, unexported, room }: Head): string =>
  [DATES.format(savedAt), unexported && 'not exported', room && 'shared']
    .filter(Boolean)
    .join(' · ');

export function DocumentsDialog(): JSX.Element {
  const [heads, message] = [useSignal<Head[]>([]), useSignal('')];
  const list = async (): Promise<void> => {
    try {
      heads.value = (await SaveRecord.list()).filter(({ id }) => id !== record.value?.id);
      message.value =
        heads.value.length > 0
          ? ''
          : 'Documents that you have worked on before will be listed here.';
    } catch (error) {
      message.value = causeOf(error);
    }
  };
  const remove = async (head: Head): Promise<void> => {
    const choices = [{ label: 'Delete', value: true, tone: 'danger' } as const];
    const detail = head.unexported
      ? 'It has changes that were never exported.'
      : 'The files that you exported stay.';
    if (await ask({ title: `Delete ${head.name}?`, detail, choices }))
      await deleteSaved(head).then(list);
  };
  useEffect(() => void list(), []);
  return (
    <Modal title="Documents in this browser" closeLabel="Close">
      {message.value && <p>{message.value}</p>}
      <ul class="documents">
        {heads.value.map((head) => (
          <li key={head.id}>
            <button
              type="button"
              aria-label={`Open ${head.name}`}
              onClick={closing(() => openSaved(head))}
            >
              <strong>{head.name}</strong>
              <span>{notesOn(head)}</span>
            </button>
            <IconButton label={`Delete ${head.name}`} icon={Trash2} onClick={() => remove(head)} />
          </li>
        ))}
      </ul>
    </Modal>
  );
}
