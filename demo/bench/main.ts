// The benchmark's page: its controls, and the course of a run.

import { wordsOf } from '../../bench/choices.ts';
import { SIDES } from '../../bench/loads/scale.ts';
import { type Results, toJson } from '../../bench/report/results.ts';
import { describeFaults } from '../../bench/report/tables.ts';
import { type Progress, run } from '../../bench/run.ts';
import { isSoftware, openDevice } from '../common/gpu.ts';
import { byId, showResults } from './view.ts';

const choices = byId<HTMLFieldSetElement>('choices');
const side = byId<HTMLSelectElement>('side');
const stop = byId<HTMLButtonElement>('stop');
const download = byId<HTMLButtonElement>('download');
const progress = byId<HTMLProgressElement>('progress');
const status = byId('status');
const problem = byId('problem');

/** The last run that finished a load. It outlasts a run that is refused. */
let shown: Results | undefined;
let running: AbortController | undefined;

function show(results: Results): void {
  shown = results;
  download.disabled = false;
  showResults(results);
}

function onProgress({ done, total, name, contender, results }: Progress): void {
  progress.hidden = false;
  progress.max = total;
  progress.value = done;
  status.textContent = `Load ${done + 1} of ${total}: ${name}, ${contender}`;
  // Drawing takes time from the contenders, so it waits for a load to end. Verdicts wait for all.
  const known = shown?.date === results.date ? shown.loads.length : 0;
  if (done > known) show({ ...results, verdicts: [] });
}

function describeHost(): string {
  const browser = navigator.userAgent.match(/(Edg|Firefox|Chrome|Version)\/\d+/g)?.at(-1);
  const name = browser?.replace('Edg', 'Edge').replace('Version', 'Safari') ?? 'A browser';
  return `${name}, ${navigator.hardwareConcurrency} processor threads`;
}

async function race(signal: AbortSignal): Promise<void> {
  const { PEERS } = await import('../../bench/contenders/peers.ts');
  const results = await run({
    filter: wordsOf(byId<HTMLInputElement>('filter').value),
    quick: byId<HTMLSelectElement>('length').value === 'quick',
    side: Number(side.value) || undefined,
    gpu: navigator.gpu,
    host: describeHost(),
    peers: PEERS,
    signal,
    onProgress,
  });
  show(results);
  status.textContent = 'Finished.';
  problem.textContent = describeFaults(results.loads);
}

async function start(): Promise<void> {
  running = new AbortController();
  const { signal } = running;
  status.textContent = 'Starting…';
  problem.textContent = '';
  stop.disabled = false;
  stop.focus();
  choices.disabled = true;
  try {
    await race(signal);
  } catch (error) {
    status.textContent = 'Stopped.';
    if (!signal.aborted) problem.textContent = (error as Error).message;
  }
  choices.disabled = false;
  if (document.activeElement === stop) byId('run').focus({ preventScroll: true });
  stop.disabled = true;
  progress.hidden = true;
}

byId('form').addEventListener('submit', (event) => {
  event.preventDefault();
  start();
});

stop.addEventListener('click', () => {
  running?.abort();
  status.textContent = 'Stopping after this round…';
});

download.addEventListener('click', () => {
  if (!shown) return;
  const href = URL.createObjectURL(new Blob([toJson(shown)], { type: 'application/json' }));
  const name = `texpatch-bench-${shown.date.slice(0, 10)}.json`;
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
});

addEventListener('resize', () => shown && showResults(shown));

try {
  const device = await openDevice();
  const sides = SIDES.filter((value) => value <= device.limits.maxTextureDimension2D);
  side.append(...sides.map((value) => new Option(`${value} × ${value}`, `${value}`)));
  byId('software').hidden = !isSoftware(device);
  device.destroy();
  choices.disabled = false;
  status.textContent = 'Ready.';
} catch (error) {
  status.textContent = '';
  problem.textContent = (error as Error).message;
}
