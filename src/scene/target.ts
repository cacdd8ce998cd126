import { EditableOf, stateOf } from '../api/editable.ts';
import { type Editable, type Patcher, runtimeOf } from '../api/patcher.ts';
import { refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { type Action, Stamper } from './stamper.ts';
import { findTextured, type SceneNode } from './tree.ts';

function checkOwner(surface: Editable, patcher: Patcher): Editable {
  if (stateOf(surface).recorder === runtimeOf(patcher)) return surface;
  const message = `The surface "${surface.label}" belongs to another Patcher. Make the node with surface.patcher.`;
  throw new PatchError('wrong-owner', message);
}

/** A node's texture, which it finds when it first needs it, and the way that actions take to it. */
export class Target<Item = unknown> {
  readonly patcher: Patcher;
  readonly stamper = new Stamper();
  /** Takes the actions in place of the stamper, while the node is shared. */
  sharing: { perform(action: Action): void; destroy(): void } | undefined = undefined;
  readonly #root: Editable | SceneNode<Item>;
  readonly #select: ((item: Item) => boolean) | undefined;
  #adopting: Promise<void> | undefined;
  #destroyed = false;

  constructor(
    patcher: Patcher,
    root: Editable | SceneNode<Item>,
    select?: (item: Item) => boolean,
  ) {
    if (root instanceof EditableOf) checkOwner(root, patcher);
    else if (typeof root?.hasTexture !== 'function') {
      const remedy =
        "For an engine's object, use sceneOf(renderer, object) from that engine's entry.";
      refuse('target', root, 'a surface, or a scene to search', remedy);
    }
    this.patcher = patcher;
    this.#root = root;
    this.#select = select;
  }

  check(): this {
    runtimeOf(this.patcher);
    if (!this.#destroyed) return this;
    throw new PatchError('destroyed', 'The node was destroyed. Make a new one.');
  }

  /** Looks for the texture unless it has one. Returns a promise only if an engine takes its time. */
  find(): Promise<void> | undefined {
    if (this.check().stamper.surface || this.#adopting) return this.#adopting;
    const root = this.#root;
    const found =
      root instanceof EditableOf ? root : findTextured(root, this.#select)?.adopt(this.patcher);
    const attach = (surface: Editable): void =>
      this.check().stamper.attach(checkOwner(surface, this.patcher));
    if (found instanceof Promise) {
      this.#adopting = found.then(attach).finally(() => {
        this.#adopting = undefined;
      });
    } else if (found) attach(found);
    return this.#adopting;
  }

  perform(action: Action): void {
    (this.check().sharing ?? this.stamper).perform(action);
  }

  destroy(): void {
    this.#destroyed = true;
    this.sharing?.destroy();
    this.stamper.detach();
  }
}
