// The page's elements, and its two ways to tell the user something.

export const byId = <Kind extends Element = HTMLElement>(id: string): Kind =>
  document.querySelector(`#${id}`) as Kind;

/** Shows a line over the view, until the next one. An empty one clears it. */
export function say(text: string, tone: 'plain' | 'fault' = 'plain'): void {
  Object.assign(byId('status'), { textContent: text, className: tone });
}

export const messageOf = (error: unknown): string => (error as Error).message;

/** Replaces the view with the reason that the page cannot go on. The first reason stays. */
export function halt(reason: string): void {
  if (!byId('reload').hidden) return;
  byId('curtain-text').textContent = reason;
  byId('curtain').hidden = false;
  byId('reload').hidden = false;
  byId<HTMLFieldSetElement>('settings').disabled = true;
  document.exitPointerLock();
}
