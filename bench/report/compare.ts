import { isFaster } from './noise.ts';
import { rounded } from './numbers.ts';
import { labelOf, type Results, type Summary } from './results.ts';
import type { Table } from './tables.ts';

function change(before: Summary, now: Summary): string {
  const ratio = now.median / before.median;
  if (isFaster(before, now)) return `${rounded(ratio)}× slower`;
  return isFaster(now, before) ? `${rounded(1 / ratio)}× faster` : 'within noise';
}

/** Each contender's sustained time in two runs, or its JavaScript time where it has no other. */
export function compare(before: Results, now: Results): Table {
  const rows = now.loads.flatMap((load) => {
    const { detail, measurements } = load;
    const label = labelOf(load);
    const old = before.loads.find(({ name }) => name === load.name);
    if (!old) return [[label, '', '', '', 'not in the earlier run']];
    if (old.detail !== detail) return [[label, '', '', '', `had other sizes: ${old.detail}`]];
    return measurements.map(({ contender, sustained, js }) => {
      const was = old.measurements.find((it) => it.contender === contender);
      const [a, b] = sustained ? [was?.sustained, sustained] : [was?.js, js];
      const medians = [a, b].map((time) => (time ? rounded(time.median) : ''));
      return [label, contender, ...medians, a && b ? change(a, b) : 'not timed in both'];
    });
  });
  return { head: ['Load', 'Contender', 'Before ms', 'Now ms', 'Change'], rows };
}
