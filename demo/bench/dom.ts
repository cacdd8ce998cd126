// Elements for the page. Everything goes in as text, since it may come from a file.

import type { Table } from '../../bench/report/tables.ts';

/** A cell's class, by how its text starts. */
const TONES = {
  good: /^(met|exact)/,
  warning: /^(missed|differs|out of time)/,
  danger: /^(wrong|WRONG|failed|hung|crashed)/,
  muted: /^(not |needs |within noise)/,
};

export const byId = <Kind extends HTMLElement>(id: string): Kind =>
  document.getElementById(id) as Kind;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A table, or nothing if it has no rows. */
export function table(ariaLabel: string, { head, rows }: Table): HTMLElement[] {
  if (rows.length === 0) return [];
  const toneOf = (text: string): string =>
    Object.entries(TONES).find(([, start]) => start.test(text))?.[0] ?? '';
  const row = (tag: 'th' | 'td', cells: readonly string[]): HTMLElement =>
    element('tr', {}, ...cells.map((text) => element(tag, { className: toneOf(text) }, text)));
  const body = element('tbody', {}, ...rows.map((cells) => row('td', cells)));
  const whole = element('table', {}, element('thead', {}, row('th', head)), body);
  // A narrow window scrolls it sideways, which the keyboard must reach too.
  return [element('div', { className: 'scroller', tabIndex: 0, role: 'group', ariaLabel }, whole)];
}

/** A section with nothing to show is hidden. */
export function fill(id: string, content: readonly Element[]): void {
  const section = byId(id);
  section.hidden = content.length === 0;
  section.querySelector('.content')?.replaceChildren(...content);
}
