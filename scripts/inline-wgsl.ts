// Writes the value of a `let` where it is used, if the next statement is its only use. A shader compiler
// does the same, so the machine code does not change.

/** A `let`, and the next statement up to its end or its block. */
const LET = /let (\w+) = ([^;]*);\s*(?=([^;{]*))/g;
/** What may write to memory, so that the order of evaluation matters. */
const EFFECT = /&\w|atomic/;
/** What evaluates its parts more or less than once. */
const CONTROL = /&&|\|\||^(for|while)\b/;

const usesOf = (name: string): RegExp => new RegExp(`(?<![\\w.])${name}\\b`, 'g');
const count = (code: string, name: string): number => code.match(usesOf(name))?.length ?? 0;

function withoutBrackets(code: string): string {
  const flatter = code.replace(/\([^()]*\)|\[[^[\]]*\]/g, '');
  return flatter === code ? code : withoutBrackets(flatter);
}

/** Joins the three, with parentheses around the expression if an operator beside it could bind first. */
function insert(before: string, expression: string, after: string): string {
  const primary = /^[\w.]+$/.test(withoutBrackets(expression));
  const alone = /([(,[]|[ +|^-]=|return) ?$/.test(before) && /^[),;\]]/.test(after);
  return before + (primary || alone ? expression : `(${expression})`) + after;
}

/** `code` is one function, without comments. */
export function inlineLets(code: string): string {
  for (const match of [...code.matchAll(LET)].reverse()) {
    const [statement, name, value, next] = match;
    if (count(code, name) !== 2 || count(next, name) !== 1) continue;
    if (EFFECT.test(value) || EFFECT.test(next) || CONTROL.test(next)) continue;
    const [before, after] = code.slice(match.index + statement.length).split(usesOf(name));
    return inlineLets(code.slice(0, match.index) + insert(before, value, after));
  }
  return code;
}
