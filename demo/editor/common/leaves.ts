export const isBlob = (value: object): value is Blob => value instanceof Blob;

/** Copies plain data, with every leaf in it converted, one after another. */
export async function mapLeaves<Leaf extends object>(
  value: unknown,
  isLeaf: (value: object) => value is Leaf,
  convert: (leaf: Leaf) => Promise<unknown>,
): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (isLeaf(value)) return convert(value);
  const entries: [string, unknown][] = [];
  for (const [key, part] of Object.entries(value)) {
    entries.push([key, await mapLeaves(part, isLeaf, convert)]);
  }
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}
