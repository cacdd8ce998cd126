/** What an object holds in a slot, which may be a path such as `clearCoat.texture`. */
export const valueAt = (owner: unknown, slot: string): unknown =>
  slot.split('.').reduce((it, name) => (it as Record<string, unknown> | null)?.[name], owner);

export function setValueAt(owner: unknown, slot: string, value: unknown): void {
  const dot = slot.lastIndexOf('.');
  const holder = dot < 0 ? owner : valueAt(owner, slot.slice(0, dot));
  (holder as Record<string, unknown>)[slot.slice(dot + 1)] = value;
}

/**
 * Which texture a hit is traced through. One image may be in several slots of a material, each with its
 * own UV set and transform, as roughness and occlusion often are.
 */
export class SlotChoice<Texture> {
  #slots: readonly string[];
  #texture: Texture;

  constructor(slots: readonly string[], texture: Texture) {
    this.#slots = slots;
    this.#texture = texture;
  }

  /** The texture that the slots were first adopted through. It serves for a bare UV. */
  get texture(): Texture {
    return this.#texture;
  }

  follow(slots: readonly string[], texture: Texture): void {
    if (slots.join() === this.#slots.join()) return;
    this.#slots = slots;
    this.#texture = texture;
  }

  /**
   * Chooses among the textures of a material that show the image. A `slot` admits only its own. Without
   * one the adopted slots come first, and any other will do.
   */
  among(
    showing: readonly Texture[],
    texturesAt: (slot: string) => readonly unknown[],
    slot: string | undefined,
  ): Texture | undefined {
    const held = (slot === undefined ? this.#slots : [slot]).flatMap(texturesAt);
    const inSlot = showing.filter((texture) => held.includes(texture));
    const candidates = inSlot.length > 0 || slot !== undefined ? inSlot : showing;
    return candidates.includes(this.#texture) ? this.#texture : candidates[0];
  }
}
