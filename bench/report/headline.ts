// The README's figures.

import { OURS, QUADS } from './names.ts';
import { rounded } from './numbers.ts';
import { adapterOf } from './published.ts';
import { isFault, type LoadResult, type Measurement, type Results } from './results.ts';

/** A contender's figures on a load. A failure or wrong output of ours gives none to quote. */
function figuresOf(load: LoadResult | undefined, contender = OURS): Measurement | undefined {
  const found = load?.measurements.find((it) => it.contender === contender);
  return found && !isFault(found) ? found : undefined;
}

const loadOf = ({ loads }: Results, name: string): LoadResult | undefined =>
  loads.find((load) => load.name === name);

/** The load at full size, or its twin that is encoded and never submitted. */
const atFullSize = (run: Results, name: string): LoadResult | undefined =>
  loadOf(run, `js/${name}`) ?? run.loads.find((load) => load.name === name && load.full);

function speed(run: Results): string | undefined {
  const load = loadOf(run, 'storm/over');
  const [ours, quads] = [OURS, QUADS].map((name) => figuresOf(load, name)?.sustained?.median);
  if (!load || !ours) return undefined;
  const where = `On ${adapterOf(run)}${run.adapter.software ? ', a software adapter' : ''}`;
  const rival = quads ? ` Instanced quads, which are not exact, take ${rounded(quads)} ms.` : '';
  return `${where}, exact \`over\` of ${load.size} takes ${rounded(ours)} ms.${rival}`;
}

function javaScript(run: Results): string | undefined {
  const [batch, calls] = ['storm/replace', 'calls'].map((name) => atFullSize(run, name));
  const [together, apart] = [batch, calls].map((load) => figuresOf(load)?.js?.median);
  if (!together || !apart) return undefined;
  return `Recording and encoding take ${rounded(together)} ms of JavaScript for ${batch?.size} in one call, and ${rounded(apart)} ms for ${calls?.size} in a call each (${run.host}).`;
}

function commands(run: Results): string | undefined {
  const load = atFullSize(run, 'mixed');
  const count = figuresOf(load)?.commands;
  if (!count) return undefined;
  return `Patches that change source and blend at every call, ${load?.size}, take ${count} dispatches and copies.`;
}

/** A Markdown list. Each figure comes from the first of `runs` that has it. */
export function headline(runs: readonly Results[]): string {
  const first = (from: readonly Results[], say: typeof speed): string | undefined =>
    from.map(say).find(Boolean);
  const on = (software: boolean) => runs.filter(({ adapter }) => adapter.software === software);
  return [
    first(on(false), speed) ?? '**Speed on a GPU is not measured.**',
    first(on(true), speed),
    first(runs, javaScript),
    first(runs, commands),
  ]
    .flatMap((line) => (line ? `- ${line}` : []))
    .join('\n');
}
