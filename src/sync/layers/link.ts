// A layer stack as the subject of a log, and as the source of this peer's ops.

import { within } from '../../check/values.ts';
import { BLENDS } from '../../common/blends.ts';
import { DEFAULT_BUDGET } from '../../history/journal.ts';
import { LayerJournal } from '../../layers/journal.ts';
import { surfaceOf } from '../../layers/layer.ts';
import type { Change, StackSharing } from '../../layers/sharing.ts';
import { type LayerStack, stackStateOf } from '../../layers/stack.ts';
import type { StackState } from '../../layers/stack-state.ts';
import type { TiledState } from '../../layers/tiled.ts';
import type { Kind, LayerNode } from '../../layers/tree.ts';
import { paintLogs } from '../../paint/sharing.ts';
import { SharedMeshes } from '../calls/meshes.ts';
import { OpenStrokes } from '../calls/open-strokes.ts';
import { painterOf } from '../calls/painter.ts';
import { SurfaceWriter } from '../calls/writer.ts';
import type { Values } from '../format.ts';
import { refuseFloatSurface, type Sharing } from '../options.ts';
import { Replica } from '../replay/replica.ts';
import { noteShown, refuseSharedBefore } from '../replay/shared-before.ts';
import { SOURCE_BYTES, type Subject } from '../replay/subject.ts';
import { CHANGES, StackChanges } from './changes.ts';
import { flatten, type Outline, restoreLayers, type Structure, unflatten } from './outline.ts';
import { type Address, Registry } from './registry.ts';
import { stackTimeline } from './timeline.ts';

/** What draws and logs the calls on one of the stack's surfaces. */
interface Painting {
  readonly strokes: OpenStrokes;
  readonly run: Subject['run'];
  readonly writer: SurfaceWriter;
}

export class StackLink implements StackSharing {
  readonly journal: LayerJournal;
  readonly replica: Replica;
  unlocked = false;
  readonly #state: StackState;
  readonly #structure: Structure;
  readonly #changes: StackChanges;
  readonly #meshes: SharedMeshes;
  readonly #paintings = new Map<TiledState, Painting>();
  /** The strokes of the surfaces that the entry being drawn has reached. */
  readonly #reached = new Set<OpenStrokes>();

  constructor(stack: LayerStack, sharing: Sharing) {
    const state = stackStateOf(stack);
    for (const map of state.maps) refuseFloatSurface(map.state);
    refuseSharedBefore(state.shape, sharing);
    const { budget = DEFAULT_BUDGET } = sharing.budgets;
    this.#state = state;
    this.#meshes = new SharedMeshes(sharing.meshes);
    this.journal = new LayerJournal(state, within('budget', budget, 0, Infinity), Infinity);
    this.#structure = { stack, state, registry: new Registry(state) };
    this.#changes = new StackChanges(this.#structure);
    this.replica = new Replica(this.#subject(sharing), sharing);
    this.#structure.registry.forEachSurface((surface, address) => this.#enlist(surface, address));
    state.sharing = this;
  }

  change(change: Change, run: () => void): void {
    const id = crypto.randomUUID().slice(0, 13);
    const state = this.#state;
    let changed = false;
    this.replica.edit(
      change.call,
      () => {
        const { revision } = state;
        this.#changes.track(change.call, id, run);
        changed = state.revision !== revision;
      },
      () => (changed ? this.#changes.describe(change, id) : undefined),
    );
  }

  logOf(surface: TiledState): SurfaceWriter | undefined {
    return this.#paintings.get(surface)?.writer;
  }

  node(kind: Kind, make: () => LayerNode): LayerNode {
    return this.#structure.registry.node(kind, make);
  }

  mask(node: LayerNode, blank: number, make: () => TiledState): TiledState {
    return this.#structure.registry.mask(node, blank, make);
  }

  close(): void {
    this.replica.close();
  }

  #paintingOf(surface: TiledState): Painting {
    return this.#paintings.get(surface) as Painting;
  }

  #enlist(tiled: TiledState, address: Address): void {
    const [surface, meshes] = [surfaceOf(this.#state, tiled), this.#meshes];
    const strokes = new OpenStrokes(surface, () => this.#reached.add(strokes));
    const run = painterOf(surface, strokes, meshes, (area) => this.journal.revert(tiled, area));
    const writer = new SurfaceWriter(
      { surface, replica: this.replica, strokes, meshes },
      { ...address },
    );
    this.#paintings.set(tiled, { strokes, run, writer });
    paintLogs.set(surface, { ...writer.paintLog, isDrawing: () => this.unlocked });
    tiled.blends = BLENDS;
  }

  #dismiss(tiled: TiledState): void {
    this.#paintings.delete(tiled);
    paintLogs.delete(surfaceOf(this.#state, tiled));
    this.journal.forgetSurface(tiled);
    tiled.blends = this.#state.runtime.blends;
  }

  /** Paint on a layer that was merged goes to the merged one. That on a layer or a mask which is gone is dropped. */
  #surfaceAt({ layer, map }: Values): TiledState | undefined {
    if (typeof map === 'string') return this.#changes.find(layer, true)?.surfaces[map];
    const mask = this.#changes.find(layer)?.mask;
    return mask?.table.blank === map ? mask : undefined;
  }

  readonly #run: Subject['run'] = (op, sources) => {
    if (CHANGES.includes(op.call)) return this.#changes.run(op);
    const { layer, map, ...values } = op.values;
    const surface = this.#surfaceAt(op.values);
    if (!surface) return;
    // A merged layer holds more than the one that these would empty.
    const whole = op.call === 'clear' || op.call === 'revert';
    if (whole && !this.#changes.find(layer)) return;
    if (op.call === 'clear') surface.free(surface.painted);
    else this.#paintingOf(surface).run({ call: op.call, values }, sources);
  };

  #subject(sharing: Sharing): Subject<Outline> {
    const [state, changes, structure] = [this.#state, this.#changes, this.#structure];
    const start = changes.outline;
    const timeline = stackTimeline(this.journal);
    return {
      patcher: state.patcher,
      anchor: state.maps[0].state,
      size: state.shape,
      timeline,
      get state() {
        return changes.outline;
      },
      set state(outline) {
        changes.outline = outline;
      },
      sourceBytes: SOURCE_BYTES,
      checkpoints: {
        describe: flatten,
        restore(values) {
          const { layers, removed } = unflatten(values);
          restoreLayers(structure, layers);
          changes.restored(removed);
        },
        surfacesIn: ({ layers }) =>
          new Map(Object.keys(layers).flatMap((id) => structure.registry.surfacesOf(id))),
        isGone: ({ removed }, name) => removed.has(JSON.parse(name)[0]),
        releaseGone: ({ removed }) => {
          for (const id of removed.keys())
            for (const it of structure.registry.forget(id)) this.#dismiss(it);
        },
      },
      unlocked: (work) => {
        const { unlocked } = this;
        this.unlocked = true;
        try {
          return work();
        } finally {
          this.unlocked = unlocked;
        }
      },
      run: this.#run,
      endEntry: () => {
        for (const strokes of this.#reached) strokes.close();
        this.#reached.clear();
      },
      obstacle: (ops) => this.#meshes.obstacle(ops),
      release: () => {
        const painted = [...state.surfaces].some((it) => timeline.copiesOf(it).flat().length > 0);
        if (painted || changes.outline !== start) noteShown(state.shape, sharing);
        state.sharing = undefined;
        for (const tiled of this.#paintings.keys()) this.#dismiss(tiled);
      },
    };
  }
}
