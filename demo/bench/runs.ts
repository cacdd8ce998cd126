// The runs that the page holds: this browser's latest, and those opened from files.

import type { Results } from '../../bench/report/results.ts';
import { MOST_RUNS, type NamedRun, titleOf } from '../../bench/report/side-by-side.ts';
import { describeRun } from '../../bench/report/tables.ts';
import { byId, element } from './dom.ts';
import { showComparison, showResults } from './view.ts';

/** One place is kept for this browser's run. */
const MOST_FILES = MOST_RUNS - 1;

export class RunList {
  #own: NamedRun | undefined;
  #running = false;
  #files: NamedRun[] = [];
  #chosen: NamedRun | undefined;

  /** The run whose details are shown. */
  get chosen(): Results | undefined {
    return this.#chosen?.results;
  }

  get #all(): NamedRun[] {
    return this.#own ? [this.#own, ...this.#files] : this.#files;
  }

  /** Replaces this browser's run. A new one is shown, but its progress does not undo another choice. */
  setOwn(results: Results, running: boolean): void {
    const show = this.#chosen === this.#own || results.date !== this.#own?.results.date;
    this.#own = { name: 'This browser', results };
    this.#running = running;
    if (show) this.#chosen = this.#own;
    this.draw();
  }

  addFile(run: NamedRun): void {
    if (this.#files.length === MOST_FILES) {
      throw new Error(
        `"${run.name}" was not opened: ${MOST_FILES} files are open. Remove one first.`,
      );
    }
    this.#files.push(run);
    this.#chosen = run;
    this.draw();
  }

  draw(): void {
    const runs = this.#all;
    byId('runs')
      .querySelector('ul')
      ?.replaceChildren(...runs.map((run, i) => this.#item(run, i)));
    showComparison(runs);
    this.#showChosen();
  }

  #showChosen(): void {
    byId<HTMLButtonElement>('download').disabled = !this.#chosen;
    showResults(this.chosen, this.#running && this.#chosen === this.#own);
  }

  #remove(run: NamedRun): void {
    this.#files = this.#files.filter((file) => file !== run);
    if (this.#chosen === run) this.#chosen = this.#all[0];
    this.draw();
    byId('open').focus({ preventScroll: true });
  }

  #item(run: NamedRun, index: number): HTMLElement {
    const title = titleOf(run, index);
    const onchange = (): void => {
      this.#chosen = run;
      this.#showChosen();
    };
    const label = element(
      'label',
      {},
      element('input', { type: 'radio', name: 'run', checked: run === this.#chosen, onchange }),
      element('strong', {}, title),
      element('span', { className: 'muted' }, describeRun(run.results)),
    );
    if (run === this.#own) return element('li', {}, label);
    const remove = { ariaLabel: `Remove ${title}`, onclick: () => this.#remove(run) };
    return element('li', {}, label, element('button', remove, 'Remove'));
  }
}
