/** What an object holds in a slot, which may be a path such as `clearCoat.texture`. */
export const valueAt = (owner: unknown, slot: string): unknown =>
  slot.split('.').reduce((it, name) => (it as Record<string, unknown> | null)?.[name], owner);
