import { CircleAlert, Info, TriangleAlert, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { dismiss, type Notice, notices } from '../../feedback/notices.ts';
import { type Task, tasks } from '../../feedback/tasks.ts';
import { IconButton } from '../controls/buttons.tsx';

const ICONS = { hint: Info, warning: TriangleAlert, error: CircleAlert };

function TaskBar({ label, done, cancel }: Task): JSX.Element {
  return (
    <div class="card task">
      <div>
        <strong>{label}…</strong>
        <progress key={done === undefined} aria-label={label} value={done} />
      </div>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function Card({ tone, title, detail, actions = [] }: Notice): JSX.Element {
  const Icon = ICONS[tone];
  return (
    <div class={`card notice ${tone}`} role={tone === 'hint' ? undefined : 'alert'}>
      <Icon size={18} aria-hidden="true" />
      <div>
        <strong>{title}</strong>
        {detail && <p>{detail}</p>}
        {actions.map(({ label, run }) => (
          <button
            key={label}
            type="button"
            onClick={() => {
              dismiss(title);
              run();
            }}
          >
            {label}
          </button>
        ))}
      </div>
      {tone !== 'hint' && <IconButton label="Dismiss" icon={X} onClick={() => dismiss(title)} />}
    </div>
  );
}

function Notices({ shown }: { shown: readonly Notice[] }): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {shown.map((notice) => (
        <Card key={notice.title} {...notice} />
      ))}
    </div>
  );
}

/** What goes away by itself comes last, so that its going moves no button from under the pointer. */
export function Messages(): JSX.Element {
  return (
    <div class="messages">
      <Notices shown={notices.value.filter(({ tone }) => tone !== 'hint')} />
      {tasks.value.map((task) => (
        <TaskBar key={task.cancel} {...task} />
      ))}
      <Notices shown={notices.value.filter(({ tone }) => tone === 'hint')} />
    </div>
  );
}
