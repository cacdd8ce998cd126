// What docs/ holds of a run.

import { pictures } from './pictures.ts';
import { mainLoads, type Results, toJson } from './results.ts';
import { describeRun, lossTable, markdown, sizeTable, timeTable, verdictTable } from './tables.ts';

const GENERATED = /(<!-- generated: (\w+) -->)[\s\S]*?(<!-- end -->)/g;

function sections(results: Results): Map<string, string> {
  const loads = mainLoads(results.loads);
  const losses = lossTable(loads);
  const warning = results.adapter.software
    ? '**These figures come from a software adapter.** It runs shaders on the processor, so they show how work grows and what JavaScript costs, and say little of any GPU.\n\n'
    : '';
  return new Map([
    ['run', `${warning}${describeRun(results)} Command: \`${results.command}\`.`],
    ['targets', markdown(verdictTable(results))],
    ['losses', losses.rows.length > 0 ? markdown(losses) : 'No rival was faster on any load.'],
    ['sizes', markdown(sizeTable(loads))],
    ['times', markdown(timeTable(loads))],
  ]);
}

/** The files of docs/ by name, given the present text of performance.md. Its prose stays. */
export function manual(results: Results, page: string): Record<string, string> {
  const generated = sections(results);
  const { loads, sweeps } = pictures(results);
  return {
    'performance.json': toJson(results),
    'performance-loads.svg': loads,
    'performance-sweeps.svg': sweeps,
    'performance.md': page.replace(GENERATED, (_, open, name, close) => {
      if (!generated.has(name)) throw new Error(`performance.md asks for an unknown "${name}".`);
      return `${open}\n\n${generated.get(name)}\n\n${close}`;
    }),
  };
}
