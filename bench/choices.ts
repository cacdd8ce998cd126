/** `survey` is conformance, the benchmark and the tuning sweep together. */
export type Mode = 'benchmark' | 'sweep' | 'survey';

/** A survey's budget, unless another is chosen. */
export const SURVEY_SECONDS = 480;

/** What the user chooses. */
export interface Choices {
  readonly mode: Mode;
  /** Runs the loads, cases and parameters whose names contain one of these words. With none, all. */
  readonly filter: readonly string[];
  readonly quick: boolean;
  readonly side?: number | undefined;
  /** The name of the file whose model `mesh/decals` takes. */
  readonly model?: string | undefined;
  /** The seconds within which the run must end. */
  readonly budget?: number | undefined;
}

export const HOSTS = ['node', 'chrome', 'firefox'] as const;
export type Host = (typeof HOSTS)[number];

/** The command line that makes these choices. */
export function commandFor(choices: Choices, on: Host): string {
  const { mode, filter, quick, side, model, budget } = choices;
  const args = [
    ...filter,
    mode !== 'benchmark' && `--${mode}`,
    on !== 'node' && `--on ${on}`,
    quick && '--quick',
    side && `--side ${side}`,
    model && `--model ${model}`,
    budget && `--budget ${budget}`,
  ];
  return ['npm run bench', args.some(Boolean) && '--', ...args].filter(Boolean).join(' ');
}

/** The words of a filter as it is typed: in any case, with spaces or commas between. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? [];
