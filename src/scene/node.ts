import { type Editable, type Patcher, runtimeOf } from '../api/patcher.ts';
import { Source, texelsOf } from '../api/source.ts';
import { byte } from '../check/style.ts';
import { callback, fields, keys, noMoreOptions, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MessageNode, type Messages } from './messages.ts';
import { DEFAULTS, type Settings } from './stamper.ts';
import { Target } from './target.ts';
import type { SceneNode } from './tree.ts';

export interface ApplyTextureOptions<Item = unknown> {
  /** A surface, or a scene in which to search for a texture. */
  readonly target: Editable | SceneNode<Item>;
  /** Gives the image of a `file` message. It stays the caller's: the node never destroys it. */
  readonly load: (name: string) => Source | Promise<Source>;
  /** Picks the textured object of a scene. By default it is the last one. */
  readonly select?: ((item: Item) => boolean) | undefined;
}

/** The key of a node's target, for `shareNode`. */
export const TARGET: unique symbol = Symbol('target');

const OPTIONS = keys('target', 'load', 'select');
const POSITION = { x: 'number', y: 'number' } as const;
const SWITCH = { parameters: { bool: 'bool' }, optional: true } as const;

/** Applies an image to a texture on messages, after the applyTexture node of the Ygdrasil VR framework. */
export class ApplyTextureNode<Item = unknown> extends MessageNode {
  static override messages: Messages = {
    file: {
      parameters: { name: 'text' },
      run(name: string): Promise<void> {
        return this.#loadFile(name);
      },
    },
    position: {
      parameters: POSITION,
      run(x: number, y: number): void {
        this.#set({ x, y });
      },
    },
    apply: {
      parameters: POSITION,
      optional: true,
      run(x: number | undefined, y: number): Promise<void> | void {
        const changes = x === undefined ? {} : { x, y };
        const apply = (): void => this[TARGET].perform({ changes, effect: 'apply' });
        return this[TARGET].find()?.then(apply) ?? apply();
      },
    },
    blend: {
      ...SWITCH,
      run(blend: boolean = true): void {
        this.#set({ blend });
      },
    },
    threshold: {
      parameters: { int: 'integer' },
      run(threshold: number): void {
        this.#set({ threshold: byte('threshold', threshold) });
      },
    },
    clean: {
      ...SWITCH,
      run(clean: boolean = true): void {
        this.#set({ clean });
      },
    },
    restore: {
      ...SWITCH,
      run(whole: boolean = false): void {
        this[TARGET].perform({ changes: {}, effect: whole ? 'restore-whole' : 'restore' });
      },
    },
    reset: {
      run(): void {
        this.#set(DEFAULTS);
      },
    },
  } satisfies Messages<ApplyTextureNode>;

  /** @internal */
  readonly [TARGET]: Target<Item>;
  readonly #load: ApplyTextureOptions['load'];
  #refused = false;

  constructor(patcher: Patcher, options: ApplyTextureOptions<Item>, ...surplus: []) {
    super();
    noMoreOptions('new ApplyTextureNode', surplus);
    runtimeOf(patcher);
    const { target, load, select } = fields(
      'options',
      options,
      OPTIONS,
    ) as ApplyTextureOptions<Item>;
    if (typeof load !== 'function') refuse('load', load, 'a function from a name to a Source');
    this.#load = load;
    this[TARGET] = new Target(patcher, target, callback('select', select));
  }

  /** The texture, once the node has found it. */
  get surface(): Editable | undefined {
    return this[TARGET].stamper.surface;
  }

  /** The settings as the messages so far have left them. */
  get settings(): Omit<Settings, 'file'> & { readonly file: string | undefined } {
    const { settings } = this[TARGET].stamper;
    return { ...settings, file: settings.file?.name };
  }

  /** Call once a frame, before drawing. It looks for the texture until it has one, and never submits. */
  update(): void {
    const target = this[TARGET].check();
    if (this.#refused) return;
    // A texture that cannot be adopted is not tried every frame. An apply tries again, and says why.
    const giveUp = (): void => {
      this.#refused = true;
    };
    try {
      target.find()?.catch(giveUp);
    } catch {
      giveUp();
    }
  }

  /** Frees the node's copies. The texture keeps its texels, and stays patchable. */
  destroy(): void {
    this[TARGET].destroy();
  }

  #set(changes: Partial<Settings>): void {
    this[TARGET].perform({ changes });
  }

  async #loadFile(name: string): Promise<void> {
    const { patcher } = this[TARGET].check();
    let source: unknown;
    try {
      source = await this.#load(name);
    } catch (cause) {
      const message = `The image "${name}" did not load, and the previous one stays: ${(cause as Error)?.message ?? cause}`;
      throw new PatchError('load-failed', message, { cause });
    }
    if (!(source instanceof Source)) {
      return refuse(
        `What load("${name}") gave`,
        source,
        'a Source',
        'Return patcher.createSource(…).',
      );
    }
    if (texelsOf(source).recorder !== runtimeOf(patcher)) {
      throw new PatchError(
        'wrong-owner',
        `The image "${name}" belongs to another Patcher. Create it with the node's.`,
      );
    }
    this.#set({ file: { name, source, components: source.components } });
  }
}
