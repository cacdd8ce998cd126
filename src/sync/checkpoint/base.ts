// Keeps the base of a replay at the document's checkpoint.

import { type Patcher, runtimeOf } from '../../api/patcher.ts';
import type { Values } from '../format.ts';
import type { Mark, Replay } from '../replay/replay.ts';
import type { Checkpointable, Subject } from '../replay/subject.ts';
import type { Timeline } from '../replay/timeline.ts';
import { decodeVersions, mergeBlocks } from './block.ts';
import { type Checkpoint, digestOf, mergeValues, NO_CHECKPOINT } from './store.ts';
import {
  checksumOf,
  ROUND_BLOCKS,
  readPast,
  type Site,
  shapeOf,
  sitesOf,
  writeBlock,
} from './texels.ts';

const isSame = (a: readonly unknown[], b: readonly unknown[] = []): boolean =>
  a.length === b.length && a.every((it, i) => it === b[i]);

export class Base {
  readonly replay: Replay;
  readonly subject: Checkpointable;
  readonly timeline: Timeline;
  /** The checkpoint that it shows, or is being loaded with. */
  shown: Checkpoint = NO_CHECKPOINT;
  readonly #patcher: Patcher;
  /** By key, the versions of each block that it shows. */
  #blocks = new Map<string, readonly unknown[]>();
  #loading = false;

  constructor({ patcher, timeline }: Subject, subject: Checkpointable, replay: Replay) {
    this.#patcher = patcher;
    this.subject = subject;
    this.timeline = timeline;
    this.replay = replay;
  }

  /** Rewinds to the start, so that the checkpoint is loaded anew. */
  drop(): void {
    this.replay.rewindToStart();
    this.#blocks.clear();
    this.shown = NO_CHECKPOINT;
    this.#loading = false;
  }

  /**
   * Takes on a checkpoint with no drawing, if the replay has drawn just what that holds, as a peer that is
   * online usually has. Returns whether it shows the checkpoint now.
   */
  advance(to: Checkpoint): boolean {
    const { replay, shown } = this;
    if (this.#loading || to === shown) return !this.#loading;
    const [head, sibling] = to.heads;
    const follows = !sibling && head.digest === digestOf(shown, replay.drawn.slice(0, head.count));
    const mark = follows && replay.markAt(head.count);
    if (mark) replay.rebase(mark);
    else if (!isSame(to.heads, shown.heads) || this.#staleKeys(to).length > 0) return false;
    this.shown = to;
    this.#blocks = new Map(to.blocks);
    return true;
  }

  /** Decodes a round of the blocks that it lacks. The function that it gives takes back all entries, and writes them. */
  async load(to: Checkpoint): Promise<() => void> {
    const keys = this.#staleKeys(to).slice(0, ROUND_BLOCKS);
    const decoded = await Promise.all(keys.map((key) => decodeVersions(to.blocks.get(key))));
    return () => {
      const { replay, subject } = this;
      if (replay.reachesBase) replay.rewind(0);
      else this.drop();
      if (!isSame(to.heads, this.shown.heads)) subject.restore(this.#valuesOf(to));
      for (const site of sitesOf(subject.surfacesIn(replay.state), keys)) {
        // The version that it showed may have tiles which this one leaves as they started.
        if (this.#blocks.has(site.key)) this.timeline.revert(site.surface, site.rect);
        writeBlock(
          this.#patcher,
          site,
          mergeBlocks(shapeOf(site), decoded[keys.indexOf(site.key)]),
        );
      }
      for (const key of keys) this.#blocks.set(key, to.blocks.get(key) ?? []);
      replay.extendBase();
      this.shown = to;
      this.#loading = this.#staleKeys(to).length > 0;
    };
  }

  /** Some blocks as they were at a mark, or without one at the start. Nothing, once the mark is out of reach. */
  async read(sites: readonly Site[], mark?: Mark): Promise<Uint8Array<ArrayBuffer>[] | undefined> {
    const { timeline } = this;
    const runtime = runtimeOf(this.#patcher);
    while (runtime.resources.encoding) await runtime.encodingEnds();
    const step = mark ? this.replay.stepOf(mark) : 0;
    if (step === undefined || timeline.closed) return undefined;
    return readPast(this.#patcher, timeline.pool, sites, (it) => timeline.copiesOf(it).slice(step));
  }

  /** How many of a checkpoint's checksums and values it contradicts. Nothing, if it has moved on meanwhile. */
  async countDrift(): Promise<number | undefined> {
    const { replay, subject, shown } = this;
    const [{ checksums }] = shown.heads;
    const mark = replay.base;
    const [own, wanted] = [subject.describe(mark.state), this.#valuesOf(shown)];
    let count = Number(Object.keys(own).some((key) => !isEqual(own[key], wanted[key])));
    const sites = sitesOf(subject.surfacesIn(mark.state), Object.keys(checksums));
    while (sites.length > 0) {
      const round = sites.splice(0, ROUND_BLOCKS);
      const texels = await this.read(round, mark);
      if (!texels) return undefined;
      const sums = await Promise.all(texels.map(checksumOf));
      count += round.filter(({ key }, i) => sums[i] !== checksums[key]).length;
    }
    return replay.base === mark && this.shown === shown ? count : undefined;
  }

  /** The other heads add only what the leading ones know nothing of, such as a layer whose blocks they have deleted. */
  #valuesOf({ heads, leading }: Checkpoint): Values {
    const [any, newest] = [heads, leading].map((some) =>
      Object.fromEntries(Object.entries(mergeValues(some)).map(([key, [, value]]) => [key, value])),
    );
    return { ...any, ...this.subject.describe(this.replay.startState), ...newest };
  }

  #staleKeys({ blocks }: Checkpoint): string[] {
    return [...blocks].flatMap(([key, versions]) =>
      isSame(versions, this.#blocks.get(key)) ? [] : key,
    );
  }
}

export const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
