// Messages as people type them: `apply(0.1, -0.2)`, `Blend ON`, `file "my decal.png"`.

import { integer, refuse } from '../check/values.ts';

export type Argument = string | number | boolean;
export type ParameterType = 'number' | 'integer' | 'bool' | 'text';

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const QUOTED = /^(?:"(.*)"|'(.*)'|[“„](.*)[”“]|‘(.*)’)$/s;
const WORD = /"[^"]*"|'[^']*'|“[^”]*”|[^\s,]+/g;
const BOOLS: Readonly<Record<string, boolean>> = {
  true: true,
  on: true,
  1: true,
  false: false,
  off: false,
  0: false,
};

/** A message's name, in lower case, and the text of its arguments. */
export function splitMessage(text: string): [name: string, rest: string] {
  const line = text.trim().replace(/;$/, '');
  const [name] = line.split(/[\s(]/, 1);
  const rest = line.slice(name.length).trim();
  return [name.toLowerCase(), /^\(.*\)$/s.test(rest) ? rest.slice(1, -1).trim() : rest];
}

/** Arguments are apart by commas or spaces. A lone text parameter takes all, as a file name may have both. */
export function splitArguments(text: string, types: readonly ParameterType[]): string[] {
  if (text.trim() === '') return [];
  return types.length === 1 && types[0] === 'text' ? [text] : (text.match(WORD) ?? []);
}

function unquote(text: string): string {
  const trimmed = text.trim();
  return QUOTED.exec(trimmed)?.findLast((group) => group !== undefined) ?? trimmed;
}

export function parseArgument(name: string, value: unknown, type: ParameterType): Argument {
  if (!['string', 'number', 'boolean'].includes(typeof value)) {
    refuse(name, value, 'text, a number or a boolean');
  }
  const text = unquote(String(value));
  if (type === 'text') return text || refuse(name, value, 'some text');
  if (type === 'bool') {
    const word = text.toLowerCase();
    return Object.hasOwn(BOOLS, word)
      ? BOOLS[word]
      : refuse(name, value, 'true/false, on/off or 1/0');
  }
  // Word processors turn a hyphen into a minus sign or a dash.
  const digits = text.replace(/[−–]/g, '-');
  const number = NUMBER.test(digits) ? Number(digits) : Number.NaN;
  if (!Number.isFinite(number)) refuse(name, value, 'a number', 'Write it like 0.25 or -3.');
  return type === 'integer' ? integer(name, number) : number;
}
