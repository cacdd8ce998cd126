// Makes the WGSL that ships small: no comments, no spare spaces, and short names for what it declares.

const GLOBAL = /^(?:@\S+ )*(?:fn|struct|alias|const|var(?:<[^>]*>)?) (?!main\b)(\w+)/gm;
const LOCAL = /\b(?:let|var) (\w+)|(\w+): (?!\{)/g;
const FIELD = /(\w+):/g;
/** In wgsl/, only the closing brace of a function or a struct is first on its line. */
const BLOCK = /^(fn|struct) [\s\S]*?^\}/gm;

const LOWER = [...'abcdefghijklmnopqrstuvwxyz'];
const UPPER = LOWER.map((letter) => letter.toUpperCase());
/** No keyword or built-in of WGSL starts with a capital. */
const GLOBAL_NAMES = [...UPPER, ...UPPER.flatMap((first) => LOWER.map((it) => first + it))];

const withoutComments = (source: string): string => source.replace(/\/\/.*/g, '');

const found = (text: string, pattern: RegExp): string[] => [
  ...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(''))),
];

function renaming(names: readonly string[], short: readonly string[]): Map<string, string> {
  if (names.length > short.length)
    throw new RangeError(`No short name is left for ${names.at(-1)}.`);
  return new Map(names.map((name, i) => [name, short[i]]));
}

/**
 * Gives a function that minifies any of `sources`. They are linked at run time, so a global or a field gets
 * the same short name in all. Overrides keep theirs, because the host sets them by name.
 */
export function minifierFor(sources: readonly string[]): (source: string) => string {
  const text = withoutComments(sources.join('\n'));
  const uses = (name: string): number => text.split(new RegExp(`\\b${name}\\b`)).length;
  const commonestFirst = (names: string[]): string[] => names.sort((a, b) => uses(b) - uses(a));
  const structs = [...text.matchAll(BLOCK)].flatMap(([block, kind]) =>
    kind === 'struct' ? block : [],
  );
  const globals = renaming(commonestFirst(found(text, GLOBAL)), GLOBAL_NAMES);
  const fields = renaming(commonestFirst(found(structs.join(''), FIELD)), GLOBAL_NAMES);

  return (source) => {
    const plain = withoutComments(source);
    const scopes = [...plain.matchAll(BLOCK)].map(({ 0: block, 1: kind, index }) => ({
      index,
      end: index + block.length,
      // Each function starts its names anew, which compresses better.
      names:
        kind === 'fn'
          ? renaming(found(block, LOCAL), LOWER)
          : new Map(found(block, FIELD).map((it) => [it, fields.get(it)])),
    }));
    return (
      plain
        .replace(/(?<![\w@])[A-Za-z_]\w*/g, (name, at: number) => {
          if (plain[at - 1] === '.') return fields.get(name) ?? name;
          const scope = scopes.find(({ index, end }) => at >= index && at < end);
          return scope?.names.get(name) ?? globals.get(name) ?? name;
        })
        .replace(/\s+/g, ' ')
        // A space stays between two words, and between two operators, which could read as one.
        .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '')
        .replace(/ ?([{}()[\],;:]) ?/g, '$1')
        .replaceAll(',}', '}')
        .trim()
    );
  };
}
