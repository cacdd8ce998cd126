const AsyncFunction = (async () => {}).constructor;

/**
 * Runs a module's text, whose imports are `modules` and whose free names are `scope`, in Node or in a
 * page. Gives the value of the expression `result` at its end.
 */
export function runExample(code, modules, scope, result = '') {
  const body = code.replace(/^import (\{[^}]+\}) from ('.+');$/gm, 'const $1 = modules[$2];');
  const run = new AsyncFunction('modules', ...Object.keys(scope), `${body}\nreturn ${result};`);
  return run(modules, ...Object.values(scope));
}
