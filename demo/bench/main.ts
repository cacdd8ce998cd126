// The benchmark's page: its controls, and the course of a run.

import { type Mode, SURVEY_SECONDS, wordsOf } from '../../bench/choices.ts';
import { SIDES } from '../../bench/loads/scale.ts';
import { describeFaults } from '../../bench/report/faults.ts';
import { run } from '../../bench/run.ts';
import type { Progress } from '../../bench/steps/execute.ts';
import { isSoftware, openDevice } from '../common/gpu.ts';
import { byId } from './dom.ts';
import { dropDraft, readDraft, saveDraft } from './draft.ts';
import { downloadFile, onFiles, readFile } from './files.ts';
import { RunList } from './runs.ts';

/** The end of a survey's budget is kept for freeing the device and drawing. */
const CLOSING_MS = 3000;

const choices = byId<HTMLFieldSetElement>('choices');
const side = byId<HTMLSelectElement>('side');
const stop = byId<HTMLButtonElement>('stop');
const progress = byId<HTMLProgressElement>('progress');
const status = byId('status');
const problem = byId('problem');

const runs = new RunList();
let running: AbortController | undefined;
let latest: Progress | undefined;

function onProgress(now: Progress): void {
  const { done, total, label, activity, results } = now;
  latest = now;
  progress.hidden = false;
  progress.max = total;
  progress.value = done;
  status.textContent = `Step ${done + 1} of ${total}: ${label}${activity && `, ${activity}`}`;
  // Drawing takes time from the contenders, so it is done only between steps.
  if (done === 0 || activity) return;
  saveDraft(results);
  runs.setOwn(results, true);
}

function describeHost(): string {
  const browser = navigator.userAgent.match(/(Edg|Firefox|Chrome|Version)\/\d+/g)?.at(-1);
  const name = browser?.replace('Edg', 'Edge').replace('Version', 'Safari') ?? 'A browser';
  return `${name}, ${navigator.hardwareConcurrency} processor threads`;
}

async function race(mode: Mode, signal: AbortSignal): Promise<void> {
  const budget = mode === 'survey' ? SURVEY_SECONDS : undefined;
  const deadline = budget && Date.now() + 1000 * budget - CLOSING_MS;
  const { PEERS } = await import('../../bench/contenders/peers.ts');
  const results = await run({
    choices: {
      mode,
      filter: wordsOf(byId<HTMLInputElement>('filter').value),
      quick: byId<HTMLSelectElement>('length').value === 'quick',
      side: Number(side.value) || undefined,
      budget,
    },
    deadline,
    gpu: navigator.gpu,
    host: describeHost(),
    peers: PEERS,
    signal,
    onProgress,
  });
  runs.setOwn(results, false);
  status.textContent = 'Finished.';
  problem.textContent = describeFaults(results);
}

/** Shows how far a run got. One that finished no step leaves the last run in place. */
function keepProgress(): void {
  if (latest && latest.done > 0) runs.setOwn(latest.results, false);
}

async function start(button: HTMLElement): Promise<void> {
  running = new AbortController();
  latest = undefined;
  const { signal } = running;
  status.textContent = 'Starting…';
  problem.textContent = '';
  stop.disabled = false;
  stop.focus();
  choices.disabled = true;
  try {
    await race(button.id === 'survey' ? 'survey' : 'benchmark', signal);
  } catch (error) {
    keepProgress();
    status.textContent = 'Stopped.';
    if (!signal.aborted) problem.textContent = (error as Error).message;
  }
  dropDraft();
  choices.disabled = false;
  if (document.activeElement === stop) button.focus({ preventScroll: true });
  stop.disabled = true;
  progress.hidden = true;
}

/** A bad file does not keep the others from opening. */
async function open(files: readonly File[]): Promise<void> {
  const refusals: string[] = [];
  for (const file of files) {
    try {
      runs.addFile({ name: file.name, results: await readFile(file) });
    } catch (error) {
      refusals.push((error as Error).message);
    }
  }
  problem.textContent = refusals.join('\n');
}

byId('form').addEventListener('submit', (event) => {
  event.preventDefault();
  start(event.submitter ?? byId('run'));
});

stop.addEventListener('click', () => {
  status.textContent = 'Stopping…';
  running?.abort();
});

byId('download').addEventListener('click', () => runs.chosen && downloadFile(runs.chosen));
addEventListener('resize', () => runs.draw());
onFiles(open);

const draft = readDraft();
if (draft) runs.setOwn(draft, false);

try {
  const device = await openDevice();
  const sides = SIDES.filter((value) => value <= device.limits.maxTextureDimension2D);
  side.append(...sides.map((value) => new Option(`${value} × ${value}`, `${value}`)));
  byId('software').hidden = !isSoftware(device);
  device.destroy();
  choices.disabled = false;
  status.textContent = draft
    ? 'Ready. The last run was cut short; below is what it had.'
    : 'Ready.';
} catch (error) {
  status.textContent = '';
  problem.textContent = (error as Error).message;
}
