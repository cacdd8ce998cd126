// Parses and checks a model's JSON, and follows its indices.

import { type Gltf, gltfSchema } from './schema.ts';

export const damaged = (cause: string): Error => new Error(`The model is damaged: ${cause}.`);

export const wrongVersion = (version: unknown): Error =>
  new Error(`The model is glTF version ${version}. Export it as glTF 2.0.`);

/** An integer that may be too long for a double, such as a 64-bit id in `extras`. */
const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,}\]]/;

/** Keeps the digits of long integers for `JSON.stringify`, in an engine that can. */
function keepDigits(_: string, value: unknown, { source = '' } = {}): unknown {
  const { rawJSON } = JSON as { rawJSON?(text: string): unknown };
  return rawJSON && /^-?\d+$/.test(source) && !Number.isSafeInteger(value)
    ? rawJSON(source)
    : value;
}

export function parseJson(text: string): Gltf {
  let json: { asset?: { version?: unknown } } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw damaged(`its JSON is cut short or malformed (${(error as Error).message})`);
  }
  const version = json?.asset?.version;
  if (typeof version !== 'string' && typeof version !== 'number') {
    throw damaged('it does not say which version of glTF it is');
  }
  if (!/^2(\.|$)/.test(`${version}`)) throw wrongVersion(version);
  const issue = gltfSchema.safeParse(json).error?.issues[0];
  if (issue) throw damaged(`/${issue.path.join('/')} is wrong (${issue.message})`);
  // The schema's own copy would have its keys in another order.
  return LONG_INTEGER.test(text) ? JSON.parse(text, keepDigits) : (json as Gltf);
}

/** The item that an index in the file refers to. `kind` names it, should it be missing. */
export function itemOf<Item>(list: readonly Item[] | undefined, index: number, kind: string): Item {
  const item = list?.[index];
  if (item === undefined) throw damaged(`it refers to ${kind} ${index}, which it does not have`);
  return item;
}

/** Calls `visit` for every object within a JSON value, except for what is in `extras`. */
export function forEachObject(
  root: unknown,
  visit: (object: Record<string, unknown>) => void,
): void {
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    if (!Array.isArray(value)) visit(value as Record<string, unknown>);
    for (const [key, child] of Object.entries(value)) if (key !== 'extras') pending.push(child);
  }
}
