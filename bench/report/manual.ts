// What the README and docs/ hold of the published runs.

import { describeConformance, describeFaults, failedCaseTable, unfinishedTable } from './faults.ts';
import { headline } from './headline.ts';
import { adapterOf, inNode, kindOf, stemOf } from './published.ts';
import { candidateTable, rankingTable } from './ranking.ts';
import { isLavapipe, mainLoads, type Results, toJson } from './results.ts';
import { svgFiles } from './svg-files.ts';
import {
  describeRun,
  lossTable,
  markdown,
  sizeTable,
  type Table,
  timeTable,
  verdictTable,
} from './tables.ts';

const GENERATED = /(<!-- generated: (\w+) -->)[\s\S]*?(<!-- end -->)/g;

const titled = (title: string, table: Table): string[] =>
  table.rows.length > 0 ? [`#### ${title}`, markdown(table)] : [];

const folded = (title: string, table: Table): string[] =>
  table.rows.length > 0
    ? [`<details><summary>${title}</summary>`, markdown(table), '</details>']
    : [];

/** A run's section of performance.md, and the files that it refers to. */
function publishRun(results: Results): { text: string; files: Record<string, string> } {
  const stem = stemOf(kindOf(results));
  const { loads: overview, growth } = svgFiles(results);
  const loads = mainLoads(results.loads);
  const cases = describeConformance(results);
  const faults = describeFaults(results);
  // A software adapter's section would otherwise be mostly the targets that it cannot be held to.
  const verdicts = results.verdicts.filter(({ found }) => found !== 'needs a GPU');
  const text = [
    `### ${adapterOf(results)}, in ${inNode(results) ? 'Node' : 'a browser'}`,
    `${describeRun(results)} Command: \`${results.command}\`. Data: [${stem}.json](${stem}.json).`,
    cases && `Conformance: ${cases}.`,
    faults && `**${faults}**`,
    `![The time of each contender on each load](${stem}-loads.svg)`,
    ...titled('Verdicts', verdictTable({ ...results, verdicts })),
    ...titled('Loads that texpatch loses', lossTable(loads)),
    ...titled('Best tuning values', rankingTable(results.tuning)),
    ...titled('Failed cases', failedCaseTable(results)),
    ...titled('Left out', unfinishedTable(results)),
    '#### Figures',
    `![Time against patch count, patch side and surface side](${stem}-growth.svg)`,
    ...folded('What a batch holds', sizeTable(loads)),
    ...folded('Every contender on every load', timeTable(loads)),
    ...folded('Every value of the tuning sweep', candidateTable(results.tuning)),
  ];
  return {
    text: text.filter(Boolean).join('\n\n'),
    files: {
      [`docs/${stem}.json`]: toJson(results),
      [`docs/${stem}-loads.svg`]: overview,
      [`docs/${stem}-growth.svg`]: growth,
    },
  };
}

/** The files to write, by their paths. `read` gives a page's present text, whose prose stays. */
export function manual(
  runs: readonly Results[],
  read: (path: string) => string,
): Record<string, string> {
  const published = runs.map((results) => ({ ...results.adapter, ...publishRun(results) }));
  const textsOn = (software: boolean): string[] =>
    published.filter((run) => run.software === software).map(({ text }) => text);
  const lavapipe = runs.some(({ adapter }) => isLavapipe(adapter))
    ? []
    : ['lavapipe is not measured.'];
  const sections = new Map([
    ['headline', headline(runs)],
    ['gpu', textsOn(false).join('\n\n') || 'Not measured.'],
    ['software', [...lavapipe, ...textsOn(true)].join('\n\n')],
  ]);
  const page = (path: string): [string, string] => [
    path,
    read(path).replace(GENERATED, (_, open, name, close) => {
      if (!sections.has(name)) throw new Error(`${path} asks for an unknown "${name}".`);
      return `${open}\n\n${sections.get(name)}\n\n${close}`;
    }),
  ];
  return Object.fromEntries([
    ...published.flatMap(({ files }) => Object.entries(files)),
    ...['docs/performance.md', 'README.md'].map(page),
  ]);
}
