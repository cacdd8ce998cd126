import type { JSX } from 'preact';
import { question } from '../../feedback/questions.ts';
import { SHORTCUTS } from '../shortcuts.ts';
import { DocumentsDialog } from './documents.tsx';
import { ExportDialog } from './export.tsx';
import { Modal, openDialog } from './modal.tsx';
import { NewDialog } from './new.tsx';
import { ShareDialog } from './share.tsx';

function Question(): JSX.Element | null {
  if (!question.value) return null;
  const { title, detail, choices, answer } = question.value;
  const buttons = choices.map(({ label, value, tone }) => (
    <button key={value} type="button" class={tone} onClick={() => answer(value)}>
      {label}
    </button>
  ));
  return (
    <Modal key={answer} title={title} actions={buttons} onClose={answer}>
      <p>{detail}</p>
    </Modal>
  );
}

function ShortcutsDialog(): JSX.Element {
  return (
    <Modal title="Keyboard shortcuts" closeLabel="Close">
      <div class="shortcuts">
        {Object.entries(SHORTCUTS).map(([heading, shortcuts]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {shortcuts.map(({ label, keys }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}

const DIALOGS = {
  new: NewDialog,
  documents: DocumentsDialog,
  export: ExportDialog,
  share: ShareDialog,
  shortcuts: ShortcutsDialog,
};

export function Dialogs(): JSX.Element {
  const Dialog = openDialog.value && DIALOGS[openDialog.value];
  return (
    <>
      {Dialog && <Dialog />}
      <Question />
    </>
  );
}
