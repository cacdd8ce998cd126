// Makes the WGSL that ships small: no comments, no spare spaces, no constants that only name a number,
// and short names. What repeats compresses best, so a name has the same short name wherever it stands,
// and names that never meet share one.

import { inlineLets } from './inline-wgsl.ts';

const GLOBAL = /^(?:@\S+ )*(?:fn|struct|alias|const|override|var(?:<[^>]*>)?) (?!main\b)(\w+)/gm;
const BINDING = /^(?:@\S+ )*var(?:<[us][^>]*>)? (\w+)/gm;
const NAMED_NUMBER = /^const (\w+) = (\d[\w.]*);/gm;
const LOCAL = /\b(?:let|var) (\w+)|(\w+): (?!\{)/g;
const FIELD = /(\w+):/g;
/** In wgsl/, only the closing brace of a function or a struct is first on its line. */
const FUNCTION = /^fn .*\{\n[\s\S]*?^\}/gm;
const STRUCT = /^struct [\s\S]*?^\}/gm;

/** In the order of JavaScript's minifiers, so that the two languages have the same commonest letters. */
const LETTERS = [...'etnriaoscludfpmhgvybxwkjqz'];
const KEYWORDS = ['as', 'do', 'fn', 'if', 'of'];
const rank = ([first, second]: string): number => LETTERS.indexOf(first) + LETTERS.indexOf(second);
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
  .filter((name) => !KEYWORDS.includes(name))
  .sort((a, b) => rank(a) - rank(b));
/** Locals have one small letter, so none of them hides a global. */
const GLOBAL_NAMES = [...LETTERS.map((letter) => letter.toUpperCase()), ...PAIRS];

/** The commonest types get short names too. A program must declare those as aliases. */
export const ALIASED = ['vec4f', 'vec2u', 'vec3u', 'vec4u'];

/** A stretch of a source, with the short names of what it declares. */
interface Scope {
  readonly start: number;
  readonly end: number;
  readonly names: ReadonlyMap<string, string | undefined>;
}

const withoutComments = (source: string): string => source.replace(/\/\/.*|\r/g, '');

const withoutSpaces = (source: string): string =>
  source
    .replace(/\s+/g, ' ')
    // A space stays between two words, and between two operators, which could read as one.
    .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '')
    .replace(/ ?([{}()[\],;:]) ?/g, '$1')
    .replaceAll(',}', '}')
    // A case takes its type from the switch, and needs no colon.
    .replace(/(case \d+|default)u?:/g, '$1')
    // A float needs no zero before its point, nor one alone after it.
    .replace(/(?<=\d\.)0\b|\b0(?=\.[1-9]|\.0\d)/g, '')
    .trim();

/** The type of a number that takes it from the name or the bracket on its left. Shifts and products keep theirs. */
const NEEDLESS_TYPE =
  /(?<=(?:\b[A-Za-z]\w*|[)\]]) (?:[-+*/%&<>]|[-+=!<>]=) \d+)(?:u|\.0)\b(?! [*/%])/g;

const shortNumbers = (source: string): string =>
  source.replace(/\b0x[\da-f]+/g, (hex) => `${Number(hex)}`).replace(NEEDLESS_TYPE, '');

/** What converts its arguments: a function of ours, an alias, or a vector with a type. */
const TYPED_CALLEE = new RegExp(`^(vec\\d[uf]|${GLOBAL_NAMES.join('|')})$`);
const CALL_TOKEN = /(\w*)\(|\)|(?<=\(|, )(\d+)(?:u|\.0)(?=[,)])/g;

/** Leaves out the type of a number that is a whole argument of such a call. */
function shortArguments(source: string): string {
  const callees: string[] = [];
  return source.replace(CALL_TOKEN, (token, callee, number) => {
    if (number) return TYPED_CALLEE.test(callees[callees.length - 1]) ? number : token;
    if (token === ')') callees.pop();
    else callees.push(callee);
    return token;
  });
}

const found = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).join(''));

/** For each name, the two tokens, and the four, on either side of each of its uses. */
function contextsIn(text: string): Map<string, string[]> {
  const tokens = text.match(/\.?\w+|\S/g) ?? [];
  const contexts = new Map<string, string[]>();
  tokens.forEach((token, i) => {
    const own = contexts.get(token) ?? [];
    for (const n of [2, 4])
      own.push(`${tokens.slice(i - n, i)} _`, `_ ${tokens.slice(i + 1, i + 1 + n)}`);
    contexts.set(token, own);
  });
  return contexts;
}

/**
 * Gives each name one of `choices` that no other in its groups has. The commonest names choose first, and
 * each takes the choice that has stood in the most of its contexts already.
 */
function shortNames(
  groups: readonly string[][],
  choices: readonly string[],
  contextsOf: (name: string) => readonly string[],
): Map<string, string> {
  const names = [...new Set(groups.flat())];
  const seen = new Map<string, Set<string>>();
  const short = new Map<string, string>();
  for (const name of names.sort((a, b) => contextsOf(b).length - contextsOf(a).length)) {
    const rivals = groups.filter((group) => group.includes(name)).flat();
    const taken = new Set(rivals.map((rival) => short.get(rival)));
    const contexts = [...new Set(contextsOf(name))];
    const score = (choice: string): number =>
      contexts.filter((it) => seen.get(choice)?.has(it)).length;
    const [best] = choices
      .filter((choice) => !taken.has(choice))
      .sort((a, b) => score(b) - score(a));
    if (!best) throw new RangeError(`No short name is left for ${name}.`);
    short.set(name, best);
    seen.set(best, new Set([...(seen.get(best) ?? []), ...contexts]));
  }
  return short;
}

/** The constants that are plain numbers. One that two files define depends on which is linked, and is left out. */
function namedNumbers(text: string): Map<string, string> {
  const declared = found(text, GLOBAL);
  return new Map(
    [...text.matchAll(NAMED_NUMBER)]
      .filter(([, name]) => declared.indexOf(name) === declared.lastIndexOf(name))
      .map(([, name, value]) => [name, value]),
  );
}

/**
 * Gives a function that minifies any of `sources`, or a part of one. Each of `programs` has the indices
 * of the sources that may be linked together. Names are chosen to suit the sources that are in the
 * `core`, so that work on another entry's kernels hardly changes the core's size.
 */
export function minifierFor(
  sources: readonly string[],
  programs: readonly number[][] = [[0]],
  core: readonly boolean[] = [true],
): (source: string) => string {
  const numbers = namedNumbers(withoutComments(sources.join('\n')));
  const strip = (source: string): string =>
    withoutComments(source)
      .replace(NAMED_NUMBER, (line, name) => (numbers.has(name) ? '' : line))
      .replace(FUNCTION, inlineLets);
  const files = sources.map(strip);
  const text = files.join('\n');
  const coreText = files.filter((_, i) => core[i]).join('\n');
  const namesIn = (within: string, block: RegExp, name: RegExp): string[][] =>
    [...within.matchAll(block)].map(([it]) => found(it, name));
  const contexts = contextsIn(coreText);
  const around = (name: string): string[] => contexts.get(name) ?? [];
  const linked = programs.map((it) => [
    ...ALIASED,
    ...found(it.map((i) => files[i]).join('\n'), GLOBAL),
  ]);
  // The host binds several kernels from one record, so no two bindings share a name either.
  const rivals = [...linked, found(text, BINDING)];
  const globals = new Map([...shortNames(rivals, GLOBAL_NAMES, around), ...numbers]);
  const [coreLocals, locals] = [coreText, text].map((it) =>
    shortNames(namesIn(it, FUNCTION, LOCAL), LETTERS, around),
  );
  const fields = shortNames(namesIn(text, STRUCT, FIELD), LETTERS, (name) => around(`.${name}`));

  return (source) => {
    const plain = strip(source);
    const scopesOf = (
      block: RegExp,
      name: RegExp,
      shortIn: (it: string) => Map<string, string>,
    ): Scope[] =>
      [...plain.matchAll(block)].map(({ 0: it, index }) => ({
        start: index,
        end: index + it.length,
        names: new Map(found(it, name).map((own) => [own, shortIn(it).get(own)])),
      }));
    const scopes = [
      ...scopesOf(FUNCTION, LOCAL, (it) => (coreText.includes(it) ? coreLocals : locals)),
      ...scopesOf(STRUCT, FIELD, () => fields),
    ];
    const renamed = plain.replace(/(?<![\w@])[A-Za-z_]\w*/g, (name, at: number) => {
      if (plain[at - 1] === '.') return fields.get(name) ?? name;
      const scope = scopes.find(({ start, end }) => at >= start && at < end);
      return scope?.names.get(name) ?? globals.get(name) ?? name;
    });
    return withoutSpaces(shortArguments(shortNumbers(renamed)));
  };
}
