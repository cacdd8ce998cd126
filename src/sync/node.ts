import type { Doc } from 'yjs';
import { stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { type Source, texelsOf } from '../api/source.ts';
import { checkPairing } from '../check/mixing.ts';
import { byte } from '../check/style.ts';
import { finite, flag, integer, noMoreOptions, oneOf, refuse, text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { IN_TURN } from '../scene/messages.ts';
import { ApplyTextureNode, TARGET } from '../scene/node.ts';
import { type Action, DEFAULTS, type Settings, type Stamper } from '../scene/stamper.ts';
import type { Target } from '../scene/target.ts';
import type { LoggedCall, Values } from './format.ts';
import { Draft } from './log/draft.ts';
import { checkShareable } from './log/encoded-source.ts';
import { checkSharing, type ShareOptions, type Sharing } from './options.ts';
import { Replica } from './replay/replica.ts';
import type { Subject } from './replay/subject.ts';
import { lockSurface } from './replay/surface-subject.ts';

export interface SharedNode {
  /** Resolves when this peer's messages are in the document, and all messages so far have run. */
  settled(): Promise<void>;
  /** Ends the sharing. The node goes on alone, with its texels but no file. */
  destroy(): void;
}

const EFFECTS = { apply: 'apply', restore: 'restore', 'restore-whole': 'restore-whole' } as const;

/** In an op, `source` is the number of the new file's source, or 0 for no file. */
function actionOf(values: Values, sources: readonly Source[], surface: Editable): Action {
  const changes: { -readonly [Key in keyof Settings]?: Settings[Key] } = {};
  for (const axis of ['x', 'y'] as const)
    if (axis in values) changes[axis] = finite(axis, values[axis]);
  for (const mode of ['blend', 'clean'] as const)
    if (mode in values) changes[mode] = flag(mode, values[mode]);
  if ('threshold' in values) changes.threshold = byte('threshold', values.threshold);
  if ('source' in values) {
    const source = sources[integer('source', values.source, 0, sources.length) - 1];
    if (source) checkPairing(texelsOf(source).format, stateOf(surface).format);
    changes.file = source && {
      source,
      name: text('name', values.name),
      components: integer('components', values.components, 1, 4),
    };
  }
  return {
    changes,
    effect: 'effect' in values ? oneOf('effect', values.effect, EFFECTS) : undefined,
  };
}

/** What the last apply covered is too large for a mark's state, but the next apply replaces it. */
function subjectOf(stamper: Stamper, surface: Editable, sharing: Sharing): Subject<Settings> {
  return {
    ...lockSurface(surface, sharing),
    run({ call, values }: LoggedCall, sources: readonly Source[]): void {
      if (call !== 'message') throw new RangeError("it is not a node's message");
      const action = actionOf(values, sources, surface);
      // A peer's reset may have come between the file and its apply. That is no fault of the entry.
      const refused =
        action.effect === 'apply' &&
        stamper.faultOfApply({ ...stamper.settings, ...action.changes });
      if (!refused) stamper.perform(action);
    },
    get state(): Settings {
      return stamper.settings;
    },
    set state(settings: Settings) {
      stamper.settings = settings;
      stamper.forgetLastApply();
    },
    renews: ({ values }: LoggedCall): boolean =>
      values.effect === 'apply' && !('source' in values) && !stamper.faultOfApply(stamper.settings),
    sourceBytes: Infinity,
  };
}

function send(
  replica: Replica,
  stamper: Stamper,
  subject: Subject,
  { changes, effect }: Action,
): void {
  const fault = effect === 'apply' && stamper.faultOfApply({ ...stamper.settings, ...changes });
  if (fault) throw fault;
  const { store } = replica.check();
  const entry = new Draft();
  const { file, ...plain } = changes;
  const values: Record<string, unknown> = {
    ...plain,
    effect,
    ...('file' in changes && { source: 0 }),
  };
  if (file) {
    const texels = checkShareable(texelsOf(file.source));
    checkPairing(texels.format, subject.anchor.format);
    Object.assign(values, file, { source: entry.numberOf(store.ofTexels(texels)) });
  }
  entry.add({ call: 'message', values });
  const [op] = entry.ops;
  replica.begin(entry);
  replica.unlocked(() =>
    subject.run(
      op,
      entry.sources.map((stored) => store.use(stored)),
    ),
  );
  replica.send(entry);
}

/** The log starts from the defaults and the present texels, so settings made before are sent first. */
function connect(target: Target, sharing: Sharing): Replica {
  const { stamper } = target;
  const { surface, settings } = stamper;
  if (!surface)
    throw new PatchError(
      'wrong-state',
      'The node has no texture to share. Give its target one first.',
    );
  const subject = subjectOf(stamper, surface, sharing);
  const differing = Object.entries(settings).filter(
    ([key, value]) => value !== DEFAULTS[key as keyof Settings],
  );
  let replica: Replica | undefined;
  stamper.settings = DEFAULTS;
  try {
    replica = new Replica(subject, sharing);
    if (differing.length > 0)
      send(replica, stamper, subject, { changes: Object.fromEntries(differing) });
  } catch (error) {
    replica?.close();
    stamper.settings = settings;
    throw error;
  }
  const live = replica;
  stamper.attach(surface);
  target.sharing = {
    perform: (action) => send(live, stamper, subject, action),
    destroy(): void {
      target.sharing = undefined;
      stamper.settings = { ...stamper.settings, file: undefined };
      live.close();
    },
  };
  return live;
}

/** Runs a node's messages on every peer of a Yjs document, in one order. Images travel with them. */
export function shareNode<Item>(
  node: ApplyTextureNode<Item>,
  doc: Doc,
  options?: ShareOptions,
  ...surplus: []
): SharedNode {
  noMoreOptions('shareNode', surplus);
  if (!(node instanceof ApplyTextureNode)) refuse('node', node, 'an ApplyTextureNode');
  const sharing = checkSharing('node', doc, options);
  const target = node[TARGET] as Target;
  let link: Target['sharing'];
  const start = (): Replica => {
    const replica = connect(target, sharing);
    link = target.sharing;
    return replica;
  };
  // Messages wait while an engine adopts the texture.
  const adopting = target.find();
  const ready = adopting
    ? (node[IN_TURN](() => adopting.then(start)) as Promise<Replica>)
    : Promise.resolve(start());
  ready.catch(sharing.onError);

  const destroy = (): void => {
    if (link === target.sharing) link?.destroy();
  };
  return {
    async settled(): Promise<void> {
      const replica = await ready;
      await node[IN_TURN](() => undefined);
      await replica.settled();
    },
    destroy(): void {
      if (link) destroy();
      else ready.then(destroy, () => {});
    },
  };
}
