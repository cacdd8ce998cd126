// Messages that appear over the view, and need no answer.

import { signal } from '@preact/signals';

export interface Notice {
  /** A hint goes away by itself. The others stay until they are dismissed. */
  readonly tone: 'hint' | 'warning' | 'error';
  /** A new notice replaces an older one with the same title. */
  readonly title: string;
  readonly detail?: string;
  /** What failed. The notice goes when that next succeeds. */
  readonly topic?: string;
  readonly actions?: readonly { readonly label: string; run(): void }[];
}

const HINT_MS = 6000;
const MOST_SHOWN = 4;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(title: string): void {
  notices.value = notices.peek().filter((notice) => notice.title !== title);
}

export function dismissTopic(topic: string): void {
  for (const notice of notices.peek()) if (notice.topic === topic) dismiss(notice.title);
}

export const hint = (title: string, detail: string): void =>
  notify({ tone: 'hint', title, detail });

export function notify(notice: Notice): void {
  dismiss(notice.title);
  notices.value = [...notices.peek(), notice].slice(-MOST_SHOWN);
  if (notice.tone !== 'hint') return;
  setTimeout(() => notices.peek().includes(notice) && dismiss(notice.title), HINT_MS);
}
