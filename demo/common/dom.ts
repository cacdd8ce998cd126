// A page's elements, and its two ways to tell the user something. The raycaster and the range share them.

export const byId = <Kind extends Element = HTMLElement>(id: string): Kind =>
  document.querySelector(`#${id}`) as Kind;

const FADE: KeyframeAnimationOptions = { delay: 3000, duration: 300, fill: 'forwards' };

/** Shows a line over the view. News fades, and the other tones stay until the next line. */
export function say(text: string, tone: 'news' | 'lasting' | 'fault' = 'news'): void {
  const status = Object.assign(byId('status'), { textContent: text, className: tone });
  for (const fade of status.getAnimations()) fade.cancel();
  if (tone === 'news') status.animate({ opacity: 0 }, FADE);
}

export const messageOf = (error: unknown): string => (error as Error).message;

const halting = new AbortController();

/** For listeners that must end when the page halts. */
export const UNTIL_HALT = { signal: halting.signal };

/** Replaces the view with the reason that the page cannot go on. The first reason stays. */
export function halt(reason: string): void {
  if (halting.signal.aborted) return;
  halting.abort();
  byId('curtain-text').textContent = reason;
  byId('curtain').hidden = false;
  byId('reload').hidden = false;
  byId<HTMLFieldSetElement>('settings').disabled = true;
  byId('view').inert = true;
  byId('reload').focus();
  document.exitPointerLock();
}
