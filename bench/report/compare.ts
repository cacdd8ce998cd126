import { rounded } from './numbers.ts';
import type { Results, Summary } from './results.ts';
import type { Table } from './tables.ts';

/** A change counts if it is larger than this, and the middle halves of the two runs do not overlap. */
const NOISE = 1.05;

function change(before: Summary, now: Summary): string {
  const ratio = now.median / before.median;
  if (ratio > NOISE && now.low > before.high) return `${rounded(ratio)}× slower`;
  if (ratio < 1 / NOISE && now.high < before.low) return `${rounded(1 / ratio)}× faster`;
  return 'within noise';
}

/** Each contender's sustained time in two runs, or its JavaScript time where it has no other. */
export function compare(before: Results, now: Results): Table {
  const rows = now.loads.flatMap(({ name, detail, measurements }) => {
    const old = before.loads.find((load) => load.name === name);
    if (!old) return [[name, '', '', '', 'not in the earlier run']];
    if (old.detail !== detail) return [[name, '', '', '', `had other sizes: ${old.detail}`]];
    return measurements.map(({ contender, sustained, js }) => {
      const was = old.measurements.find((it) => it.contender === contender);
      const [a, b] = sustained ? [was?.sustained, sustained] : [was?.js, js];
      const medians = [a, b].map((time) => (time ? rounded(time.median) : ''));
      return [name, contender, ...medians, a && b ? change(a, b) : 'not timed in both'];
    });
  });
  return { head: ['Load', 'Contender', 'Before ms', 'Now ms', 'Change'], rows };
}
