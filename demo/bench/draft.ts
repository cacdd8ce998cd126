// A run's results so far, kept in the browser's storage, so that they outlast a crash of the tab.

import { parseResults } from '../../bench/report/parse.ts';
import type { Results } from '../../bench/report/results.ts';

const KEY = 'texpatch-bench-draft';

/** Storage may be full or forbidden, and a draft damaged. A run does not depend on any of it. */
function orNothing<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export const saveDraft = (results: Results): void =>
  orNothing(() => localStorage.setItem(KEY, JSON.stringify(results)));

export const dropDraft = (): void => orNothing(() => localStorage.removeItem(KEY));

export const readDraft = (): Results | undefined =>
  orNothing(() => {
    const text = localStorage.getItem(KEY);
    return text === null ? undefined : parseResults(KEY, new TextEncoder().encode(text));
  });
