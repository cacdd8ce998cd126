import { parseArgs } from 'node:util';
import { type Choices, type Host, wordsOf } from '../choices.ts';
import { SIDES } from '../loads/scale.ts';
import { BenchError } from '../measure/rig.ts';

export const USAGE = `Usage: npm run bench -- [FILTER...] [options]

  FILTER          Run the loads whose names contain one of these words, such as storm or over.
  --quick         Fewer and shorter samples, no sweeps, and on a software adapter smaller loads.
  --json FILE     Write the results to FILE.
  --compare FILE  Compare with the results in FILE.
  --on HOST       node (the default) runs on Dawn; chrome runs headless, with the engines and Canvas 2D.
  --side N        Scale the loads to a surface of this side: ${SIDES.join(', ')}.
  --help          Show this.`;

export interface Flags {
  readonly choices: Choices;
  readonly json: string | undefined;
  readonly compare: string | undefined;
  readonly on: Host;
  readonly help: boolean;
}

const OPTIONS = {
  quick: { type: 'boolean', default: false },
  json: { type: 'string' },
  compare: { type: 'string' },
  on: { type: 'string', default: 'node' },
  side: { type: 'string' },
  help: { type: 'boolean', short: 'h', default: false },
} as const;

function oneOf<Value>(flag: string, text: string, allowed: readonly Value[]): Value {
  const value = allowed.find((value) => String(value) === text.toLowerCase());
  if (value !== undefined) return value;
  throw new Error(`--${flag} is "${text}", but must be one of ${allowed.join(', ')}.`);
}

export function parseFlags(args: string[]): Flags {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const { quick, json, compare, help } = values;
    const side = values.side === undefined ? undefined : oneOf('side', values.side, SIDES);
    const on = oneOf('on', values.on, ['node', 'chrome'] as const);
    return {
      choices: { filter: wordsOf(positionals.join(' ')), quick, side },
      json,
      compare,
      on,
      help,
    };
  } catch (error) {
    // After its first sentence, parseArgs explains how to pass a positional that starts with a dash.
    const [cause] = (error as Error).message.split(' To specify a positional');
    throw new BenchError('usage', `${cause}\n\n${USAGE}`);
  }
}
