/** What the user chooses. */
export interface Choices {
  /** Runs the loads whose names contain one of these words. With none, all. */
  readonly filter: readonly string[];
  readonly quick: boolean;
  readonly side?: number | undefined;
}

export type Host = 'node' | 'chrome';

/** The command line that makes these choices. */
export function commandFor({ filter, quick, side }: Choices, on: Host): string {
  const args = [
    ...filter,
    on !== 'node' && `--on ${on}`,
    quick && '--quick',
    side && `--side ${side}`,
  ];
  return ['npm run bench', args.some(Boolean) && '--', ...args].filter(Boolean).join(' ');
}

/** The words of a filter as it is typed: in any case, with spaces or commas between. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? [];
