// Makes the WGSL that ships small: no comments, no spare spaces, and short names for what it declares.

const NAME = /(?<![\w@])[A-Za-z_]\w*/g;
/** A function, type or value where it is declared, or else a parameter or a field. */
const DECLARATION = /\b(?:fn|struct|alias|const|let|var(?:<[^>]*>)?)\s+(\w+)|(\w+)\s*:(?!\s*\{)/g;
/** Declared names that WGSL also has a use for, as a swizzle or a built-in. */
const BUILT_IN = /^([xyzw]{1,4}|[rgba]{1,4}|step|fract|length|sign|exp|all|any|min|max|mix|main)$/;
const LETTERS = 'cdehjkmnpqtuvCDEHJKMNPQTUV';

const withoutComments = (source: string): string => source.replace(/\/\/.*/g, '');

/**
 * Gives a function that minifies any of `sources`. They are linked at run time, so a name gets the same
 * short one in all. Overrides keep theirs, because the host sets them by name.
 */
export function minifierFor(sources: readonly string[]): (source: string) => string {
  const text = withoutComments(sources.join('\n'));
  const declared = new Set(
    [...text.matchAll(DECLARATION)].map(([, named, typed]) => named ?? typed),
  );
  const uses = new Map<string, number>();
  for (const [name] of text.matchAll(NAME)) uses.set(name, (uses.get(name) ?? 0) + 1);

  const renamed = [...uses]
    .filter(([name]) => declared.has(name) && !BUILT_IN.test(name))
    .sort(([, a], [, b]) => b - a);
  // None of these is a keyword of WGSL.
  const short = [
    ...LETTERS,
    ...[...LETTERS].flatMap((first) => [...LETTERS].map((it) => first + it)),
  ];
  const names = new Map(renamed.map(([name], i) => [name, short[i]]));
  if (renamed.length > short.length)
    throw new RangeError('wgsl/ has more names than there are short ones.');

  return (source) =>
    withoutComments(source)
      .replace(NAME, (name) => names.get(name) ?? name)
      .replace(/\s+/g, ' ')
      // A space stays between two words, and between two operators, which could read as one.
      .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '')
      .replace(/ ?([{}()[\],;:]) ?/g, '$1');
}
