// The runs that docs/ can hold: one for each kind of adapter and host.

import { isLavapipe, type Results } from './results.ts';

/** In the order of docs/performance.md. */
export const KINDS = ['gpu-node', 'gpu-browser', 'software-node', 'software-browser'] as const;

export type Kind = (typeof KINDS)[number];

export const inNode = ({ host }: Results): boolean => host.startsWith('Node ');

export const kindOf = (results: Results): Kind =>
  `${results.adapter.software ? 'software' : 'gpu'}-${inNode(results) ? 'node' : 'browser'}`;

/** The start of the names of a kind's files in docs/. */
export const stemOf = (kind: Kind): string => `performance-${kind}`;

/** The last run of each kind, in their order. */
export const latestOf = (runs: readonly Results[]): Results[] =>
  KINDS.flatMap((kind) => runs.findLast((results) => kindOf(results) === kind) ?? []);

/** A short name for a run's adapter. A software adapter's own is a line long. */
export function adapterOf({ adapter }: Results): string {
  if (isLavapipe(adapter)) return 'lavapipe';
  return /swiftshader/i.test(adapter.name) ? 'SwiftShader' : adapter.name;
}
