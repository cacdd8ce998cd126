import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { type Choices, HOSTS, type Host, SURVEY_SECONDS, wordsOf } from '../choices.ts';
import { SIDES } from '../loads/scale.ts';
import { BenchError } from '../measure/rig.ts';

const SURVEY_FILE = 'texpatch-survey.json';
const BUDGETS = { least: 10, most: 86_400 };

export const USAGE = `Usage: npm run bench -- [FILTER...] [options]

  FILTER          Run the loads whose names contain one of these words, such as storm or over.
  --sweep         Run the tuning sweep instead: time each value of each parameter, and name the best.
  --survey        Run the benchmark, conformance and the tuning sweep. It implies
                  --budget ${SURVEY_SECONDS} --json ${SURVEY_FILE}.
  --budget S      End within S seconds, and record what had to be left out.
  --quick         Fewer and shorter samples, no growth curves, and on a software adapter smaller loads.
  --json FILE     Write the results to FILE, as they come.
  --compare FILE  Compare with the results in FILE.
  --on HOST       node (the default) runs on Dawn; chrome and firefox run headless, with the
                  engines and Canvas 2D.
  --side N        Scale the loads to a surface of this side: ${SIDES.join(', ')}.
  --model FILE    Shoot this .glb in mesh/decals, at full size. It needs a browser.
  --help          Show this.`;

export interface Flags {
  readonly choices: Choices;
  readonly json: string | undefined;
  readonly compare: string | undefined;
  readonly model: string | undefined;
  readonly on: Host;
  readonly help: boolean;
}

const OPTIONS = {
  sweep: { type: 'boolean', default: false },
  survey: { type: 'boolean', default: false },
  budget: { type: 'string' },
  quick: { type: 'boolean', default: false },
  json: { type: 'string' },
  compare: { type: 'string' },
  on: { type: 'string', default: 'node' },
  side: { type: 'string' },
  model: { type: 'string' },
  help: { type: 'boolean', short: 'h', default: false },
} as const;

function oneOf<Value>(flag: string, text: string, allowed: readonly Value[]): Value {
  const value = allowed.find((value) => String(value) === text.toLowerCase());
  if (value !== undefined) return value;
  throw new Error(`--${flag} is "${text}", but must be one of ${allowed.join(', ')}.`);
}

function secondsOf(text: string): number {
  const { least, most } = BUDGETS;
  const seconds = Number(text);
  if (seconds >= least && seconds <= most) return seconds;
  throw new Error(
    `--budget is "${text}", but must be a number of seconds from ${least} to ${most}.`,
  );
}

export function parseFlags(args: string[]): Flags {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const { sweep, survey, quick, compare, model, help } = values;
    const implied = survey ? { budget: `${SURVEY_SECONDS}`, json: SURVEY_FILE } : {};
    const { json, budget: seconds } = { ...implied, ...values };
    const budget = seconds === undefined ? undefined : secondsOf(seconds);
    // A survey's script implies --survey, and --sweep narrows that.
    const whole = survey ? 'survey' : 'benchmark';
    const mode = sweep ? 'sweep' : whole;
    const side = values.side === undefined ? undefined : oneOf('side', values.side, SIDES);
    const on = oneOf('on', values.on, HOSTS);
    if (model !== undefined && on === 'node')
      throw new Error('--model needs a browser. Add --on chrome or --on firefox.');
    const filter = wordsOf(positionals.join(' '));
    return {
      choices: { mode, filter, quick, side, budget, model: model && basename(model) },
      json,
      compare,
      model,
      on,
      help,
    };
  } catch (error) {
    // After its first sentence, parseArgs explains how to pass a positional that starts with a dash.
    const [cause] = (error as Error).message.split(' To specify a positional');
    throw new BenchError('usage', `${cause}\n\n${USAGE}`);
  }
}
