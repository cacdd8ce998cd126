/** What the user chooses. */
export interface Choices {
  /** Runs the loads whose names contain one of these words. With none, all. */
  readonly filter: readonly string[];
  readonly quick: boolean;
  readonly side?: number | undefined;
}

/** The words of a filter as it is typed: in any case, with spaces or commas between. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? [];
